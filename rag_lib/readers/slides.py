"""PowerPoint to blocks. A page is a slide. Speaker notes and hidden slides are the instructor's own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rag_lib.documents import Block, Content
from rag_lib.readers.drawings import drawn_text, in_font
from rag_lib.readers.equations import from_omml
from rag_lib.readers.package import Element, Package
from rag_lib.readers.runs import BREAK, Run, counted, is_labelled, maths, one_block, paragraph, table

TITLE_WORDS = 14
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt")
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_BULLETS = ["buNone", "buChar", "buAutoNum", "buBlip"]

_Box = tuple[int, int, int, int]
_Placed = tuple[_Box, Element]


def read_pptx(data: bytes) -> Content:
    package = Package(data)
    slides = shown_slides(package)
    pages = {
        number: _Slide(package, *slide, number).blocks() for number, slide in enumerate(slides, 1) if slide
    }
    blocks = [block for page in pages.values() for block in page]
    title = next((block.text for block in blocks if block.kind == "heading" and block.page == 1), "")
    return Content(title, blocks, len(slides), [number for number, page in pages.items() if not page])


def shown_slides(package: Package) -> list[tuple[str, Element] | None]:
    """Each slide's part and its XML, without what is hidden. A hidden slide keeps its place, as None."""
    deck, root = package.main_part("presentation")
    slides: list[tuple[str, Element] | None] = []
    for link in root.xpath("sldIdLst/sldId/@rid"):
        slide = package.xml(name := package.linked(deck, link=link)[0])
        for shape in slide.xpath("cSld/spTree//*[*/cNvPr[@hidden='1' or @hidden='true']]"):
            shape.getparent().remove(shape)
        slides.append(None if slide.get("show") in ("0", "false") else (name, slide))
    return slides


class _Slide:
    def __init__(self, package: Package, name: str, root: Element, page: int) -> None:
        self._package, self._name, self._root, self._page = package, name, root, page
        self._layouts = [package.xml(layout) for layout in package.linked(name, kind="slideLayout")]

    def blocks(self) -> list[Block]:
        shapes = list(self._shapes(self._root.find("cSld/spTree")))
        title = _title(shapes)
        lines = [] if title is None else [run for line in title.iter("p") for run in (*_runs(line), BREAK)]
        opens_a_section = any(layout.get("type") in ("title", "secHead") for layout in self._layouts)
        heading = one_block(lines, "heading", self._page, level=1 if opens_a_section else 2)
        body = [block for shape in shapes if shape is not title for block in self._content(shape)]
        return [heading, *body] if heading.text else body

    def _shapes(self, group: Element) -> Iterator[Element]:
        """From the top down, with a group's members together and a slide's columns one after the other."""
        members = group.xpath("(. | AlternateContent/*)/*[self::sp or self::grpSp or self::graphicFrame]")
        for shape in _reading_order([(self._box(shape), shape) for shape in members]):
            if shape.tag == "grpSp":
                yield from self._shapes(shape)
            # A footer may be all that says "Answer key", so the first slide's is kept.
            elif _role(shape) not in _FURNITURE and (_role(shape) != "ftr" or self._page == 1):
                yield shape

    def _inherited(self, shape: Element) -> list[Element]:
        """The shape, then the layout's placeholder that it fills."""
        places = shape.xpath("*/nvPr/ph")
        index = places[0].get("idx", "0") if places else ""
        path = "//sp[*/nvPr/ph[@idx=$index or (not(@idx) and $index='0')]]"
        return [shape, *(each for layout in self._layouts for each in layout.xpath(path, index=index))]

    def _box(self, shape: Element) -> _Box:
        for each in self._inherited(shape):
            for frame in each.xpath("(xfrm | */xfrm)[off and ext]"):
                x, y, width, height = (
                    int(frame.xpath(f"string({path})") or 0)
                    for path in ("off/@x", "off/@y", "ext/@cx", "ext/@cy")
                )
                return x, y, x + width, y + height
        top = 10**8 * (_role(shape) == "ftr")
        return 0, top, 10**8, top

    def _content(self, shape: Element) -> Iterator[Block]:
        for grid in shape.iter("tbl"):
            rows: list[list[list[Block]]] = []
            for cells in grid.iter("tr"):
                above = rows[-1] if rows else []
                rows.append(
                    [
                        above[column]
                        if cell.get("vMerge") and column < len(above)
                        else list(self._text(cell))
                        for column, cell in enumerate(cells.iter("tc"))
                    ]
                )
            yield from table(rows, self._page)
        yield from drawn_text(self._package, self._name, shape, self._page)
        yield from self._text(shape)

    def _text(self, shape: Element) -> Iterator[Block]:
        counts: dict[int, int] = {}
        lines = [line for line in shape.findall("txBody/p") if "".join(line.xpath(".//t/text()")).strip()]
        for line in lines:
            runs = list(_runs(line))
            depth = int(line.xpath("string(pPr/@lvl)") or 0)
            bullet = self._bullet(shape, line, depth)
            numbered = bullet is not None and bullet.tag == "buAutoNum"
            counts = {at: count for at, count in counts.items() if at < depth + numbered}
            if bullet is not None and numbered:
                counts[depth] = counts.get(depth, int(bullet.get("startAt", 1)) - 1) + 1
                label = _number(counts[depth], bullet.get("type", ""))
            else:
                listed = _role(shape) in ("body", "obj") if bullet is None else bullet.tag != "buNone"
                label = "• " * (listed and len(lines) > 1 and _needs_a_bullet(runs))
            blocks = paragraph([Run(label), *runs], self._page)
            yield from (replace(block, level=depth + bool(label)) for block in blocks)

    def _bullet(self, shape: Element, line: Element, depth: int) -> Element | None:
        styles = (each.find(f"txBody/lstStyle/lvl{depth + 1}pPr") for each in self._inherited(shape))
        settings = (each for style in (line.find("pPr"), *styles) if style is not None for each in style)
        return next((setting for setting in settings if setting.tag in _BULLETS), None)


def _role(shape: Element) -> str:
    return next((place.get("type", "obj") for place in shape.xpath("*/nvPr/ph")), "")


def _title(shapes: list[Element]) -> Element | None:
    """The title's placeholder, or else a short first text box in the slide's largest type."""
    worded = [shape for shape in shapes if shape.xpath("normalize-space(txBody)")]
    if titles := [shape for shape in worded if _role(shape) in _TITLES]:
        return titles[0]
    sizes = [max(map(int, shape.xpath("txBody//rPr/@sz")), default=1800) for shape in worded]
    if not worded or _role(worded[0]) or len(worded[0].xpath("txBody/p[.//t]")) > 1:
        return None
    short = len("".join(worded[0].xpath(".//t/text()")).split()) <= TITLE_WORDS
    return worded[0] if short and sizes[0] > max(sizes[1:], default=1800) else None


def _reading_order(placed: list[_Placed]) -> list[Element]:
    """Shapes parted at gaps that run right across them: two columns, else bands, else by their tops."""
    for axis, parts_there in enumerate((_side_by_side, _ends_a_band)):
        ordered = sorted(placed, key=lambda each: each[0][axis])
        reach = ordered[0][0][axis + 2] if ordered else 0
        for index, (box, _) in enumerate(ordered[1:], 1):
            if box[axis] >= reach and parts_there(ordered[:index], ordered[index:]):
                return _reading_order(ordered[:index]) + _reading_order(ordered[index:])
            reach = max(reach, box[axis + 2])
    return [shape for _, shape in ordered]


def _side_by_side(left: list[_Placed], right: list[_Placed]) -> bool:
    tops = [min(box[1] for box, _ in column) for column in (left, right)]
    return max(tops) < min(max(box[3] for box, _ in column) for column in (left, right))


def _ends_a_band(above: list[_Placed], below: list[_Placed]) -> bool:
    """Boxes of one width, side by side, are columns that go on below: a label is narrower than its text."""
    widths = [box[2] - box[0] for box, _ in (*above, below[0])]
    return len(above) == 1 or min(widths) < 0.8 * max(widths)


def _needs_a_bullet(runs: list[Run]) -> bool:
    return not is_labelled(one_block(runs).text) and any(run.role != "formula" for run in runs)


def _number(count: int, scheme: str) -> str:
    number = counted(count, _NUMBER_STYLES.get(scheme[:7], ""))
    return (
        f"({number}) "
        if scheme.endswith("Both")
        else f"{number}) "
        if scheme.endswith("R")
        else f"{number}. "
    )


def _runs(parent: Element) -> Iterator[Run]:
    for child in parent:
        if child.tag in ("r", "fld"):
            yield _run(child)
        elif child.tag == "br":
            yield BREAK
        elif child.tag == "oMath":
            yield maths(from_omml(child), displayed=parent.tag == "oMathPara")
        else:
            yield from _runs(child)


def _run(run: Element) -> Run:
    def setting(path: str) -> str:
        return run.xpath(f"string(rPr/{path})")

    height = float(setting("@baseline").rstrip("%") or 0)
    text = re.sub("_x000[9ABD]_", " ", run.findtext("t", ""))  # A control character, as it is stored.
    return Run(
        in_font(text, setting("latin/@typeface"), setting("sym/@typeface")),
        bold=setting("@b") in ("1", "true"),
        shift="raised" if height > 0 else "lowered" if height < 0 else None,
        struck=setting("@strike") in ("sngStrike", "dblStrike"),
    )
