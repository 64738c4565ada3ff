"""What a page draws besides its text: the rules of formulas and tables, and the shapes of figures."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pymupdf

from rag_lib.documents import Box

MAX_SHAPES = 5000  # A scatter plot's first points tell where it is.
RULE_THICKNESS = 1.6
TICK_LENGTH = 3.5


@dataclass
class Drawing:
    """`rules` are level lines. `curved` is all that is not ruled or square."""

    rules: list[Box] = field(default_factory=list)
    square: list[Box] = field(default_factory=list)
    curved: list[Box] = field(default_factory=list)
    ticks: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)


def drawing_of(page: pymupdf.Page, turn: pymupdf.Matrix | None) -> Drawing:
    drawing = Drawing()

    def placed(box: Box) -> Box:
        return box if turn is None else tuple(pymupdf.Rect(box) * turn)

    def note(path: dict[str, Any]) -> None:
        if len(drawing.rules) + len(drawing.square) + len(drawing.curved) > MAX_SHAPES or _is_blank(path):
            return
        box, items = placed(path["rect"]), path["items"]
        if all(map(_is_square, items[:50])) and not (
            path["type"] == "s" and not path.get("closePath") and _is_stepped(items)
        ):
            level = box[3] - box[1] < RULE_THICKNESS and box[2] - box[0] > 2
            (drawing.rules if level else drawing.square).append(box)
            if path["type"] == "s" and 1 < box[2] - box[0] + box[3] - box[1] < TICK_LENGTH:
                drawing.ticks.append(box)
        else:
            drawing.curved.append(box)

    page.get_cdrawings(callback=note)
    for kind, box in page.get_bboxlog():
        if kind in ("fill-image", "fill-imgmask", "fill-shade") and len(drawing.pictures) < MAX_SHAPES:
            _, top, _, bottom = box = placed(box)
            (drawing.rules if bottom - top < RULE_THICKNESS else drawing.pictures).append(
                box
            )  # As dvips rules.
    return drawing


def _is_blank(path: dict[str, Any]) -> bool:
    return all(min(path.get(paint) or (1,)) > 0.99 for paint in ("fill", "color"))


def _is_stepped(items: list[tuple[Any, ...]]) -> bool:
    """One line that turns corners and is no frame, as a plotted pulse is."""
    joined = all(one[0] == other[0] == "l" and one[2] == other[1] for one, other in pairwise(items))
    return joined and len(items) > 1 and items[0][1] != items[-1][2]


def _is_square(item: tuple[Any, ...]) -> bool:
    if item[0] != "l":
        return item[0] == "re"
    return abs(item[1][0] - item[2][0]) < 0.1 or abs(item[1][1] - item[2][1]) < 0.1
