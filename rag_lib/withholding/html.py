"""HTML that a style sheet hides or a click reveals, and how its text looks."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bs4 import BeautifulSoup, NavigableString, Tag
from PIL import ImageColor
from soupsieve import SelectorSyntaxError

from rag_lib.withholding import looks
from rag_lib.withholding.looks import BOLD, COLOUR, HIGHLIGHT, ITALIC, PLAIN, UNDERLINE, Line, Look
from rag_lib.withholding.suspect import Suspect, is_label, is_placeholder, names_answers

_RULE = re.compile(r"(?:^|(?<=[{}]))([^{}@]+)\{([^{}]*)\}")
_NOT_ALWAYS = re.compile(
    r"/\*.*?\*/|@media[^{}]*(?:print|width)[^{}]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", re.DOTALL
)
_INVISIBLE = re.compile(
    r"display:none|visibility:hidden|(?<![\w-])(?:opacity|font-size|max-height):0[a-z]*(?![.\d])|;color:transparent|left:-\d{4}"
)
_WHITE = re.compile(r";color:(?:white|#fff(?:fff)?\b|rgb\(255,255,255\))")
_HIDING_CLASSES = {"hidden", "hide", "d-none", "invisible", "is-hidden", "spoiler"}
_TAG_LOOKS = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC, "u": UNDERLINE, "mark": HIGHLIGHT}
_LINES = re.compile(r"p|div|li|tr|h\d|br|dt|dd|section|label|blockquote")
_NOT_PROSE = ("script", "style", "head", "pre", "code", "a", "nav", "footer", "math")
_HINT = re.compile(r"hint|tip|help|note|contents", re.IGNORECASE)

Styles = dict[int, str]  # Each element's declarations, by its id().


def doubt(file: Suspect) -> str:
    return page_doubt(file, file.data)


def page_doubt(file: Suspect, html: str | bytes) -> str:
    page = BeautifulSoup(html, "lxml")
    styles = _styles(page)
    if file.is_sheet and page.select_one("input[type=radio][checked]"):
        return "its form has the answers in it"
    if file.gives_away(_hidden(page, styles, is_sheet=file.is_sheet)):
        return "it has text that its page hides or folds away"
    return looks.doubt(_lines(page, styles)) if file.is_sheet else ""


def _styles(page: BeautifulSoup) -> Styles:
    styles: Styles = defaultdict(str)
    for sheet in page.find_all("style"):
        for selector, declared in _RULE.findall(_NOT_ALWAYS.sub("", sheet.get_text())):
            if re.search("display|visib|opacity|color|background|font|decoration|left|max-height", declared):
                try:
                    chosen = page.select(selector)
                except (SelectorSyntaxError, NotImplementedError):
                    continue
                for element in chosen:
                    styles[id(element)] += f";{declared}"
    for element in page.find_all(style=True):
        styles[id(element)] += f";{element['style']}"
    return defaultdict(str, {key: re.sub(r"\s", "", css.lower()) for key, css in styles.items()})


def _hidden(page: BeautifulSoup, styles: Styles, *, is_sheet: bool) -> Iterator[str]:
    """A lecture's page may hide text in menus and tabs, which its scripts show."""
    is_static = page.find("script") is None
    for element in page.find_all():
        classes = element.get_attribute_list("class")
        name = " ".join(filter(None, [*classes, str(element.get("id", ""))]))
        is_invisible = _is_invisible(element, styles) or _HIDING_CLASSES.intersection(classes)
        is_folded = element.name == "details" or ("collapse" in classes and "show" not in classes)
        if element.name in ("html", "body") or not (is_invisible or is_folded or name):
            continue
        summary = element.summary.get_text() if element.summary else ""
        if is_sheet:
            is_boxed = names_answers(name) and element.find(re.compile(r"h\d")) is None
            doubted = is_invisible or is_boxed or (is_folded and not _HINT.search(f"{name} {summary}"))
        else:
            doubted = is_invisible and (is_static or names_answers(name))
        if doubted:
            texts = (
                str(each)
                for each in element.strings
                if each.find_parent((*_NOT_PROSE[:3], "a", "summary")) is None
            )
            yield from (text for text in texts if not is_placeholder(text) and not is_label(text))


def _is_invisible(element: Tag, styles: Styles) -> bool:
    css = styles[id(element)]
    if _WHITE.search(css):
        around = (element, *element.parents)
        return not any(
            re.search("background(?!(-color)?:(white|#fff))", styles[id(each)]) or each.get("bgcolor")
            for each in around
        )
    shown_after_all = re.search(r"display:none.*display:(?!none)", css)
    return element.has_attr("hidden") or bool(_INVISIBLE.search(css) and not shown_after_all)


def _lines(page: BeautifulSoup, styles: Styles) -> list[Line]:
    lines: list[Line] = []
    runs: list[tuple[str, Look]] = []
    depth: list[int | None] = [None]

    def end_line(*, is_heading: bool = False) -> None:
        if made := looks.line(runs, depth[0], is_heading=is_heading):
            lines.extend(made)
            depth[0] = None
        runs.clear()

    def add(element: Tag, look: Look) -> None:
        for child in element.children:
            if type(child) is NavigableString:
                runs.append((re.sub(r"\n(?!\(?\w[.)] )", " ", child), look))
            elif isinstance(child, Tag) and child.name in _NOT_PROSE:
                runs.append(
                    (" ".join(child.get_text().split()) if child.name in ("a", "code") else "", PLAIN)
                )
            elif isinstance(child, Tag):
                if is_line := _LINES.fullmatch(child.name):
                    end_line()
                if child.name == "li":
                    depth[0] = len(child.find_parents(("ol", "ul"))) - (child.find_parent("ol") is not None)
                add(child, look | _look(child, styles[id(child)]))
                runs.append((" " * (child.name in ("td", "th")), PLAIN))
                if is_line:
                    end_line(is_heading=child.name[0] == "h")

    add(page, PLAIN)
    end_line()
    return lines


def _look(element: Tag, css: str) -> Look:
    look = {_TAG_LOOKS[element.name]} if element.name in _TAG_LOOKS else set()
    look |= {BOLD} if re.search("font-weight:(bold|[6-9]00)", css) else set()
    look |= {UNDERLINE} if "underline" in css else set()
    css += f";color:{element.get('color', '')}"
    for background, value in re.findall(r";(?:color|(background(?:-color)?)):([^;!]+)", css):
        try:
            red, green, blue = ImageColor.getrgb(value)[:3]
        except ValueError:
            continue
        look |= looks.coloured(red, green, blue, HIGHLIGHT if background else COLOUR)
    return frozenset(look)
