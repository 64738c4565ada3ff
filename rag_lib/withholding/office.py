"""Word and PowerPoint files: text that cannot be seen, tracked changes, and how the rest looks."""

from collections.abc import Iterator

from rag_lib.readers.package import Element, Package
from rag_lib.withholding import looks
from rag_lib.withholding.looks import BOLD, COLOUR, HIGHLIGHT, ITALIC, PLAIN, UNDERLINE, Line, Look
from rag_lib.withholding.suspect import Suspect, is_label, is_placeholder, names_answers

_OFF = ("0", "false", "none", "auto", "off")
_NAMED = {"b": BOLD, "i": ITALIC, "u": UNDERLINE, "highlight": HIGHLIGHT}
_PLAIN_THEME_COLOURS = ("tx1", "tx2", "bg1", "bg2", "dk1", "lt1")


def word_doubt(file: Suspect) -> str:
    document = _Word(Package(file.data))
    if file.gives_away(document.white()):
        return "it has white text"
    if not file.is_sheet:
        return ""
    if file.gives_away(document.in_answer_styles()):
        return "it has text in a style that is named for answers"
    if file.gives_away(document.inserted()):
        return "it has tracked changes, which may be its answers"
    return looks.doubt(document.lines())


class _Word:
    def __init__(self, package: Package) -> None:
        name, self._root = package.main_part("document")
        styles = (style for part in package.linked(name, kind="styles") for style in package.xml(part))
        self._styles = {style.get("styleId"): style for style in styles}
        self._runs = [(each, run) for each in self._root.iter("p") for run in each.iter("r")]

    def white(self) -> Iterator[str]:
        for paragraph, run in self._runs:
            settings = self._settings(paragraph, run)
            if settings.get("color", "").upper() == "FFFFFF" and not self._is_on_colour(paragraph, settings):
                yield _text(run)

    def in_answer_styles(self) -> Iterator[str]:
        for paragraph, run in self._runs:
            names, text = (_value(style, "name") for style in self._styles_of(paragraph, run)), _text(run)
            is_left_out = self._settings(paragraph, run).get("vanish", "0") not in _OFF
            if any(map(names_answers, names)) and not (is_left_out or is_placeholder(text) or is_label(text)):
                yield text

    def inserted(self) -> Iterator[str]:
        """What was added at the end of a paragraph, and replaces nothing, is more than a correction."""
        return map(_text, self._root.xpath("//p[not(del)]/ins[not(following-sibling::*//t)]"))

    def lines(self) -> list[Line]:
        lines = []
        for paragraph in self._root.iter("p"):
            runs = ((_text(run), self._look(paragraph, run)) for run in paragraph.iter("r"))
            is_heading = _value(paragraph, "pPr/pStyle").startswith(("Heading", "Title"))
            lines += looks.line(runs, self._depth(paragraph), is_heading=is_heading)
        return lines

    def _depth(self, paragraph: Element) -> int | None:
        style = _value(paragraph, "pPr/pStyle")
        holders = (each for each in (paragraph, self._styles.get(style)) if each is not None)
        numbering = next((found for each in holders for found in each.findall("pPr/numPr")), None)
        is_inner = "Bullet" in style or style.endswith("2")
        return None if numbering is None else int(_value(numbering, "ilvl") or 0) + is_inner

    def _styles_of(self, paragraph: Element, run: Element) -> list[Element]:
        """The most general first."""
        chain: list[Element] = []
        for name in (_value(run, "rPr/rStyle"), _value(paragraph, "pPr/pStyle")):
            style = self._styles.get(name)
            while style is not None and style not in chain:
                chain.insert(0, style)
                style = self._styles.get(_value(style, "basedOn"))
        return chain

    def _settings(self, paragraph: Element, run: Element) -> dict[str, str]:
        holders = (*self._styles_of(paragraph, run), run)
        return {
            each.tag: each.get("fill") or each.get("val", "1")
            for at in holders
            for each in at.findall("rPr/*")
        }

    def _is_on_colour(self, paragraph: Element, settings: dict[str, str]) -> bool:
        """Tables and text boxes get their colours in too many ways to follow."""
        style = self._styles.get(_value(paragraph, "pPr/pStyle"))
        return bool(
            {"shd", "highlight"} & set(settings)
            or paragraph.xpath("pPr/shd | ancestor::tc | ancestor::txbxContent | /document/background")
            or (style is not None and style.xpath("pPr/shd"))
        )

    def _look(self, paragraph: Element, run: Element) -> Look:
        settings = self._settings(paragraph, run)
        is_code = _value(run, "rPr/rStyle").endswith("Tok")  # As Pandoc colours it.
        if run.getparent().tag == "hyperlink" or is_code or settings.get("vanish", "0") not in _OFF:
            return PLAIN
        look = frozenset(name for key, name in _NAMED.items() if settings.get(key, "0") not in _OFF)
        fill = settings.get("shd") or paragraph.xpath("string(pPr/shd/@fill | ../tcPr/shd/@fill)")
        return look | _colour(settings.get("color", ""), COLOUR) | _colour(fill, HIGHLIGHT)


def slides_doubt(file: Suspect) -> str:
    package = Package(file.data)
    name, deck = package.main_part("presentation")
    parts = (
        part
        for each in deck.iter("sldId")
        if each.get("rid")
        for part in package.linked(name, link=each.get("rid"))
    )
    slides = [slide for slide in map(package.xml, parts) if slide.get("show") not in _OFF]
    if file.gives_away(text for slide in slides for text in _off_the_slide(slide, deck.find("sldSz"))):
        return "it has text that lies off its slide"
    paragraphs = (each for slide in slides for each in slide.iter("p"))
    return looks.doubt([line for each in paragraphs for line in _slide_lines(each)]) if file.is_sheet else ""


def _off_the_slide(slide: Element, size: Element) -> Iterator[str]:
    for shape in slide.xpath("cSld/spTree/sp[spPr/xfrm/off and spPr/xfrm/ext]") if size is not None else ():
        corner, extent = shape.find("spPr/xfrm/off"), shape.find("spPr/xfrm/ext")
        if not all(-int(extent.get(f"c{a}")) <= int(corner.get(a)) < int(size.get(f"c{a}")) for a in "xy"):
            yield from map(_text, shape.iter("p"))


def _slide_lines(paragraph: Element) -> list[Line]:
    """Any line of a slide may be an item of a list."""
    runs = []
    for run in paragraph.iter("r", "br"):
        look = {
            name
            for key, name in _NAMED.items()
            for each in run.findall("rPr")
            if each.get(key, "0") not in _OFF
        }
        look |= {HIGHLIGHT for _ in run.findall("rPr/highlight")}
        for fill in run.findall("rPr/solidFill/*"):
            is_themed = fill.tag == "schemeClr" and fill.get("val") not in _PLAIN_THEME_COLOURS
            look |= {f"{COLOUR} {fill.get('val')}"} if is_themed else _colour(fill.get("val", ""), COLOUR)
        runs.append((_text(run), frozenset(look)))
    return looks.line(runs, 1 + int(paragraph.xpath("string(pPr/@lvl)") or 0))


def _colour(value: str, kind: str) -> Look:
    try:
        red, green, blue = bytes.fromhex(value)
    except ValueError:
        return PLAIN
    return looks.coloured(red, green, blue, kind)


def _text(element: Element) -> str:
    return "".join("\n" if each.tag == "br" else each.text or " " for each in element.iter("t", "tab", "br"))


def _value(element: Element, path: str) -> str:
    return str(element.xpath(f"string({path}/@val)"))
