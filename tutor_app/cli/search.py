"""Looking into a course as a student would, without a conversation."""

import sys
from pathlib import Path
from textwrap import indent, shorten
from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, inputs, open_home, print_json

app = typer.Typer()


@app.command()
def search(
    query: Annotated[str, typer.Argument(help="It may hold filters in words. `-` reads one query a line.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many passages.")] = 5,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find passages that a student may see."""
    from rag_lib.probe import Passage
    from rag_lib.retriever import CourseRetriever

    home = open_home()
    propose = None
    if home.settings.model and home.model:
        from agents_lib.relevancer.filter_proposer import model_proposer

        propose = model_proposer(home.model)
    for text in inputs(query):
        results = CourseRetriever(course=home.library.course(course), k=k, propose=propose).search(text)
        passages = [Passage.of(hit) for hit in results.hits]
        if as_json:
            print_json(
                {"query": text, "hits": [each.model_dump() for each in passages], "note": results.note}
            )
            continue
        if results.note or not passages:
            print(results.note or "Nothing was found.", file=sys.stderr)
        for passage in passages:
            page = f", p. {passage.page}" if passage.page else ""
            print(
                f"{passage.path}{page}  ({passage.score:.2f})\n{indent(shorten(passage.text, 400), '    ')}\n"
            )


@app.command()
def page(
    path: Annotated[str, typer.Argument(help="A PDF's path within the course.")],
    number: int,
    quote: Annotated[str | None, typer.Option(help="Words to highlight.")] = None,
    out: Annotated[Path | None, typer.Option(help="By default, a new file in this folder.")] = None,
    course: CourseOption = None,
) -> None:
    """Save a page as a picture, to read its formulas and figures."""
    image = open_home().library.course(course).page_image(path, number, quote)
    out = out or Path(f"{Path(path).stem} p{number}.png")
    try:
        out.write_bytes(image)
    except OSError as error:
        raise UserError(f"Cannot write {out}: {error.strerror}. Choose another place with --out.") from error
    print(out)
