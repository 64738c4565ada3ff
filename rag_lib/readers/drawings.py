"""The text of charts and SmartArt, which Word and PowerPoint both keep in parts of their own."""

from collections import defaultdict
from collections.abc import Iterator

from rag_lib.documents import Block
from rag_lib.readers.package import Element, Package
from rag_lib.readers.runs import Run, paragraph, row

MAX_CHART_POINTS = 30  # More are a plot's data, and no table that anyone reads.
# The Symbol font keeps Greek and signs in the places of other letters.
_SYMBOL_FONT = dict(
    zip(
        'abcdefghijklmnopqrstuvwxyzABCDEFGHIKLMNOPQRSTUWXYZ"$@£¥«¬\xad®¯°±³´µ¶·¸¹º»ÆÇÈÌÍÎÏÑÖ×ØÙÚÛÜÞåò¢-',
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖ∀∃≅≤∞↔←↑→↓°±≥×∝∂•÷≠≡≈∅∩∪⊂⊆∈∉∇√⋅¬∧∨⇔⇐⇒∑∫′−",
        strict=True,
    )
)
_WINGDINGS = {"à": "→", "è": "→", "ß": "←", "ç": "←", "á": "↑", "â": "↓", "ü": "✓", "û": "✗"}


def in_font(text: str, font: str, symbol_font: str = "") -> str:
    """What `text` shows as. Office stores an inserted symbol in the private range, at U+F000 and up."""

    def shown(character: str) -> str:
        private = "\uf020" <= character <= "\uf0ff"
        face, code = (symbol_font or font, chr(ord(character) - 0xF000)) if private else (font, character)
        if face == "Symbol":
            return _SYMBOL_FONT.get(code, code)
        return _WINGDINGS.get(code, "•") if private and face.startswith("Wingdings") else character

    return "".join(map(shown, text)) if "Symbol" in font or not text.isascii() else text


def drawn_text(package: Package, part: str, drawing: Element, page: int | None = None) -> Iterator[Block]:
    for reference in drawing.xpath(".//graphicData/chart | .//graphicData/relIds"):
        for name in package.linked(part, link=reference.get("rid") or reference.get("dm")):
            yield from (_chart if reference.tag == "chart" else _smart_art)(package.xml(name), page)


def _text(element: Element) -> list[Run]:
    return [Run(" ".join("".join(line.xpath(".//t/text()")) for line in element.iter("p")))]


def _chart(chart: Element, page: int | None) -> Iterator[Block]:
    for title in chart.iter("title"):
        yield from paragraph(_text(title), page)
    series = list(chart.iter("ser"))
    names = ["", *("".join(each.xpath("tx//v/text()")) for each in series)]
    rows = [names]
    points = series[0].xpath("(cat//pt)[not(parent::lvl/preceding-sibling::lvl)]") if series else []
    for point in points if len(points) <= MAX_CHART_POINTS else []:
        values = (each.xpath("string(val//pt[@idx=$at]/v)", at=point.get("idx", "")) for each in series)
        rows.append([point.findtext("v", ""), *map(_as_typed, values)])
    for cells in rows:
        yield from row((paragraph([Run(cell)]) for cell in cells), page)


def _as_typed(number: str) -> str:
    """Excel stores 4.4 as 4.4000000000000004."""
    return f"{float(number):.12g}" if number.replace(".", "", 1).lstrip("-").isdecimal() else number


def _smart_art(diagram: Element, page: int | None) -> Iterator[Block]:
    points = {point.get("modelId"): point for point in diagram.iter("pt")}
    children = defaultdict(list)
    links = diagram.xpath("//cxn[not(@type) or @type='parOf']")
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        children[link.get("srcId")].append(link.get("destId"))

    def branch(name: str, depth: int) -> Iterator[Block]:
        if (point := points.pop(name, None)) is not None:
            yield from paragraph([Run("• "), *_text(point)], page, max(depth, 1))
            for child in children[name]:
                yield from branch(child, depth + 1)

    for name in list(points):
        yield from branch(name, 0)
