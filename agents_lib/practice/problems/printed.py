"""A stretch of a sheet as Markdown. A front that can show pictures shows its regions as well."""

import re
from collections.abc import Sequence

from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.documents import Block, Document
from rag_lib.text.sentences import sentences
from rag_lib.text.words import word_count

MAX_CHARACTERS = 2500
ON_THE_PAGE = "*(formula or figure: see the page)*"
_DISPLAYED = re.compile(r"\\begin\{(equation|align|gather)\*?\}(.+?)\\end\{\1\*?\}", re.DOTALL)
_FIGURE = re.compile(r"\b(fig(ure)?s?\b|shown (below|above)|diagram (below|above))", re.IGNORECASE)
_LEADING_MARKS = re.compile(r"^\(\d+ (points?|marks?)\) ")
_LABEL_ALONE = re.compile(r"\[\d+\]|\(\d+ (points|marks)\)|Solution[.:]?")


def as_markdown(parts: Sequence[tuple[str, Sequence[Block]]]) -> str:
    """Labelled runs of blocks, one paragraph a block."""
    paragraphs: list[str] = []
    for label, blocks in parts:
        shown = [paragraph for block in blocks if (paragraph := _paragraph(block))] or [ON_THE_PAGE] * bool(
            label
        )
        if label:
            shown = [""] * shown[0].startswith("    ") + shown  # Code begins on a line of its own.
            shown[0] = f"**({label})** {shown[0]}"
        for paragraph in shown:
            if paragraph != ON_THE_PAGE or not (paragraphs and paragraphs[-1].endswith(ON_THE_PAGE)):
                paragraphs.append(paragraph)
        if sum(map(len, paragraphs)) > MAX_CHARACTERS and label != parts[-1][0]:
            return "\n\n".join([*paragraphs, "*(It goes on: see the sheet.)*"])
    return "\n\n".join(paragraphs)


def cite(
    document: Document, blocks: Sequence[Block], scanned: bool, *, last: bool = False
) -> Citation | None:
    """Quotes the first or the `last` legible sentence on the page where the blocks begin."""
    found = [each for block in blocks if block.page == blocks[0].page for each in sentences(block)]
    if not found:
        return None
    quote = next(
        (
            each
            for each in found[:: -1 if last else 1]
            if (last or word_count(each.text) > 2) and not each.garbled
        ),
        found[0],
    )
    ends_in_a_figure = blocks[-1].text.endswith(":")
    see_page = (
        scanned
        or ends_in_a_figure
        or any((_is_garbled(block) and not block.written) or _FIGURE.search(block.text) for block in blocks)
    )
    return Citation(
        path=document.path, page=blocks[0].page, quote=quote.text, title=document.title, see_page=see_page
    )


def legible(block: Block) -> str | None:
    """Its text with exponents restored, unless extraction has scrambled it."""
    return None if _is_garbled(block) else _shown(block)


def _paragraph(block: Block) -> str:
    if _LABEL_ALONE.fullmatch(block.text):
        return ""
    if block.box and not block.written and _belongs_to_a_picture(block):
        return ON_THE_PAGE
    if block.kind == "code":
        return "\n".join(f"    {line}" for line in block.text.splitlines())
    written = " ".join(block.written.replace("$$", "$").split())
    text = _LEADING_MARKS.sub("", written or escape(_DISPLAYED.sub(_between_dollars, _shown(block))))
    bullet = "- " * block.text.startswith("•")
    return f"**{text}**" if block.kind == "heading" and text else f"{bullet}{text}"


def _belongs_to_a_picture(block: Block) -> bool:
    """In a PDF, a bare caption, a scrambled formula, or symbols that state nothing, as on an axis."""
    if block.kind == "figure" or (block.kind == "formula" and _is_garbled(block)):
        return True
    states = re.search(r"[=<>≤≥]|: |^\(?\w{1,3}\) \S|^[a-z]{3,}[:,.]?$|[a-z]{2}[.?:]$", block.text)
    return not states and (block.kind == "formula" or word_count(block.text) < 2)


def _shown(block: Block) -> str:
    return " ".join(sentence.shown for sentence in sentences(block))


def _is_garbled(block: Block) -> bool:
    return any(sentence.garbled for sentence in sentences(block))


def _between_dollars(environment: re.Match[str]) -> str:
    tex = re.sub(r"\\label\{[^}]*\}|\\nonumber", "", environment[2]).strip()
    return rf"$\begin{{aligned}}{tex}\end{{aligned}}$" if environment[1] == "align" else f"${tex}$"
