"""A key that is set as a table, or run together on a line, read as a numbered list of answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rag_lib.documents import CELL_SEPARATOR, Block
from rag_lib.problems.parts import Piece

_HEADER = re.compile(
    r"(?:q|#|no|question|problem|item)\W* \| (?:correct )?(?:answer|key|option)\b", re.IGNORECASE
)
_NUMBER = re.compile(r"Q?(\d{1,2})\W{0,2}([a-h])?\W?")
_WITH_ITS_PART = re.compile(r"Q(\d{1,2})([a-h])[.):]? ")
_COUNTS = re.compile(r"(?:q|#|no|question|problem|item)\W*(?: \| \d{1,2}){2,}", re.IGNORECASE)
_CHOSEN = re.compile(r"(\d{1,2})[.):-]? ?\(?([A-Ha-hTF]|True|False)\b\)?[,;.]? ?")


def with_keys_as_lists(blocks: Sequence[Block]) -> Iterator[Piece]:
    """Each with the number of the block that it comes from."""
    in_a_key, spent = False, -1
    for place, block in enumerate(blocks):
        number, *cells = (cell.strip(" |") for cell in block.text.split(CELL_SEPARATOR))
        in_a_key = block.kind == "row" and (in_a_key or bool(_HEADER.match(block.text)))
        if in_a_key and _HEADER.match(block.text):
            read = [replace(block, kind="heading", level=2, text="Answers", marks=(), written="")]
        elif in_a_key and cells and (label := _NUMBER.fullmatch(number)):
            part = f"({label[2]}) " if label[2] else ""
            opening = f"{label[1]}. {part}" if label[2] in (None, "a") else part
            read = [_line(block, text) for text in (f"{opening}Answer: {cells[0]}", *cells[1:]) if text]
        elif (
            block.kind != "code"
            and len(chosen := _CHOSEN.findall(block.text)) > 2
            and not _CHOSEN.sub("", block.text)
        ):
            read = [_line(block, f"{number}. Answer: {letter}") for number, letter in chosen]
        elif block.kind == "row" and _COUNTS.fullmatch(block.text):  # A key that runs across the page.
            _, *chosen = "".join(each.text for each in blocks[place + 1 : place + 2]).split(CELL_SEPARATOR)
            is_a_key = len(chosen) == len(cells) and blocks[place + 1].text.lower().startswith(("ans", "key"))
            read = (
                [_line(block, f"{n}. Answer: {each}") for n, each in zip(cells, chosen, strict=False)]
                if is_a_key
                else [block]
            )
            spent = place + 1 if is_a_key else spent
        elif place == spent:
            read = []
        elif label := _WITH_ITS_PART.match(block.text):
            opening = f"Q{label[1]}. " * (label[2] == "a")
            read = [_line(block, f"{opening}({label[2]}) {block.text[label.end() :]}")]
        else:
            read = [block]
        yield from (Piece(place, each) for each in read)


def _line(block: Block, text: str) -> Block:
    return replace(block, kind="text", text=text, marks=(), written="")
