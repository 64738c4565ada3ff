from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import JsonOption, inputs, print_json

app = typer.Typer()


# A key or an answer such as -2 is no option.
@app.command(context_settings={"ignore_unknown_options": True})
def mark(
    key: Annotated[
        str, typer.Argument(help="The right answer, or - to read KEY, a tab, ANSWER on each line.")
    ],
    answer: Annotated[str | None, typer.Argument(help="The student's answer.")] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", help="An option of a multiple choice; repeat it, in order."),
    ] = None,
    question: Annotated[
        str, typer.Option(help="What was asked. It may call for a form, such as factors, or name the unit.")
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Mark an answer against a key: correct, incorrect or unsure."""
    from agents_lib.practice import marking

    if answer is None and key != "-":
        raise UserError(
            "There is no answer to mark. Give KEY and ANSWER, or - to read pairs from standard input."
        )
    # A line with no tab has no answer, and still gets its line of output.
    pairs = [[key, answer]] if answer is not None else (f"{line}\t".split("\t")[:2] for line in inputs(key))
    for each_key, each_answer in pairs:
        result = marking.mark(each_key, each_answer, options or (), question)
        if as_json:
            print_json({"verdict": result.verdict, "why": result.why})
        else:
            print(f"{result.verdict}: {result.why}", flush=True)
