"""Formulas that could not be rebuilt from their glyphs, read from their pictures by the `formulas` extra's model."""

import re
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import replace

from rag_lib.documents import Block
from rag_lib.formulas.printed import prints, symbols
from rag_lib.formulas.symbols import RELATIONS

ZOOM = 3
MAX_SYMBOLS = 250
MAX_POINTS = 700  # A box longer than a page is wide is no formula.

# From a PNG, and how many symbols it has, to LaTeX.
Model = Callable[[bytes, int], str]

_NUMBER = re.compile(r"\s*(\\q?quad|&)*\s*\(\s*\d[\d. ]*\)\s*$")
_IDLE_SPACE = re.compile(r"(\\[A-Za-z]+ (?=[A-Za-z])|\\text ?\{[^{}]*\}|\\.)| ")


def recognised(
    blocks: Sequence[Block],
    pdf: bytes,
    model: Model,
    cache: MutableMapping[str, str],
    progress: Callable[[int, int], None],
) -> list[Block]:
    """`cache` holds what the model said of each box of this file, right or wrong, so that it is asked once."""
    wanted = {_key(block): block for block in blocks if is_unread(block)}
    pictures = _pictures([block for key, block in wanted.items() if key not in cache], pdf)
    for done, (key, picture) in enumerate(pictures.items()):
        progress(done, len(pictures))
        cache[key] = model(picture, len(symbols(wanted[key].text))) if picture else ""
        progress(done + 1, len(pictures))
    return [_checked(block, cache[_key(block)]) if is_unread(block) else block for block in blocks]


def is_unread(block: Block) -> bool:
    """An equation whose glyphs are all known, since only they can tell a reading from the model's invention."""
    if block.kind != "formula" or block.written or not block.box or block.words:
        return False
    printed = symbols(block.text)
    return 3 <= len(printed) <= MAX_SYMBOLS and "\ufffd" not in printed and not RELATIONS.isdisjoint(printed)


def _key(block: Block) -> str:
    return f"{block.page} {block.box}"


def _pictures(blocks: list[Block], data: bytes) -> dict[str, bytes]:
    """Empty for a box in a scan, whose text layer is too noisy to check anything by."""
    if not blocks:
        return {}
    import pymupdf  # Slow to import, and every answer would wait for it.

    from rag_lib.pdf.access import open_pdf
    from rag_lib.pdf.handout import without_comments

    pictures = dict.fromkeys(map(_key, blocks), b"")
    with open_pdf(data) as pdf:
        for block in blocks:
            page = without_comments(pdf[(block.page or 1) - 1])
            box = pymupdf.Rect(block.box) + pymupdf.Rect(-3, -2, 3, 2)
            inked = (pymupdf.Rect(area) for kind, area in page.get_bboxlog() if kind == "fill-text")
            if max(box.width, box.height) < MAX_POINTS and any(
                map((box * page.derotation_matrix).intersects, inked)
            ):
                picture = page.get_pixmap(matrix=pymupdf.Matrix(ZOOM, ZOOM), clip=box)
                pictures[_key(block)] = picture.tobytes("png")
    return pictures


def _checked(block: Block, reading: str) -> Block:
    tex = _IDLE_SPACE.sub(lambda kept: kept[1] or "", " ".join(reading.split()))
    if "&" in re.sub(r"\\begin.*\\end", "", tex) or "\\\\" in re.sub(r"\\begin.*\\end", "", tex):
        tex = f"\\begin{{aligned}}{tex}\\end{{aligned}}"
    right = prints(tex, block.text) or prints(tex, _NUMBER.sub("", block.text))
    return replace(block, written=f"$${tex}$$") if right else block
