"""Plain text to blocks, by how people lay it out: underlines, indents, tabs and columns of spaces."""

import re
from dataclasses import replace

from core_lib.decoding import decode_text
from rag_lib.documents import CELL_SEPARATOR, Block, Content
from rag_lib.readers.runs import continues
from rag_lib.text.words import BULLET, ENUMERATOR, SENTENCE_END, SOFT_HYPHEN, clean

TITLE_WORDS = 12
_RULE = re.compile(r"(?=.*(---|===|~~~|\*\*\*))[-=~*_+|: ]+")
_HASHES = re.compile(r"(#{1,4}) +(?=\S)")
_COLUMN_GAP = re.compile(r"(?<! )(?: *\t\s*| +\| +|(?<![.?!]) {2,}| {3,})")


def read_plain(data: bytes) -> Content:
    """Paragraphs, with wrapped lines rejoined. A short line keeps to itself, as in a list or a schedule."""
    lines = [line.rstrip() for line in clean(decode_text(data)).replace("\u00a0", " ").splitlines()]
    blocks: list[Block] = []
    indents: list[int] = []  # Of the list items that are open.
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        text, above = line.strip(), before.strip()
        if not text or _RULE.fullmatch(text):
            continue
        if level := _heading_level(above, text, after.strip()):
            blocks.append(Block(_HASHES.sub("", text, count=1), "heading", level=level))
        elif len(cells := _cells(line)) > 1 and any(len(_cells(other)) > 1 for other in (before, after)):
            blocks.append(Block(CELL_SEPARATOR.join(cells), "row"))
        elif above and blocks and blocks[-1].kind == "text" and _runs_on(before, line, blocks[-1]):
            blocks[-1] = replace(blocks[-1], text=_joined(blocks[-1].text, text))
        elif _is_item(text):
            indents = [*(indent for indent in indents if indent < _indent(line)), _indent(line)]
            blocks.append(Block(text, level=len(indents)))
        else:
            indents = []
            blocks.append(Block(text))
    blocks = [replace(block, text=" ".join(block.text.replace(SOFT_HYPHEN, "").split())) for block in blocks]
    if len(blocks) > 1 and _may_be_title(blocks[0]):
        return Content(blocks[0].text, [Block(blocks[0].text, "heading", level=1), *blocks[1:]])
    return Content("", blocks)


def _heading_level(above: str, text: str, below: str) -> int:
    if hashes := _HASHES.match(text):
        return len(hashes[1])
    stands_apart = not above or _RULE.fullmatch(above)
    if stands_apart and re.fullmatch(r"([-=~*])\1{2,}", below) and len(_cells(text)) == 1:
        return (1 if below[0] == "=" else 2) * (len(text.split()) <= TITLE_WORDS)
    return 0


def _is_item(text: str) -> bool:
    return bool(BULLET.match(text) or ENUMERATOR.match(text))


def _indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def _cells(line: str) -> list[str]:
    """The gap after a bullet or a number parts no columns. Nor do the gaps of justified prose."""
    label = BULLET.match(text := line.strip(" \t|")) or ENUMERATOR.match(text)
    cells = _COLUMN_GAP.split(text[label.end() :].lstrip() if label else text)
    if len(cells) > 1 and not re.search(r"\t|\||   ", text) and any(cell[:1].islower() for cell in cells[1:]):
        return [text]
    return [f"{label[0].strip()} {cells[0]}", *cells[1:]] if label else cells


def _runs_on(before: str, line: str, block: Block) -> bool:
    if _RULE.fullmatch(before.strip()):
        return False
    hangs = block.level and _indent(line) > _indent(before) and not _is_item(line.strip())
    return bool(hangs) or continues(before.strip(), line.strip())


def _joined(start: str, rest: str) -> str:
    broken_word = rest[0].islower() and re.search(rf"\w[-{SOFT_HYPHEN}]$", start[-2:])
    return start[:-1] + rest if broken_word else f"{start} {rest}"


def _may_be_title(block: Block) -> bool:
    short = len(block.text.split()) <= TITLE_WORDS and not SENTENCE_END.search(block.text)
    return block.kind == "heading" or (block.kind == "text" and short)
