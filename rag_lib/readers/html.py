"""HTML to blocks. EPUB, reStructuredText and the HTML within Markdown end here too."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag, XMLParsedAsHTMLWarning
from bs4.element import PreformattedString

from rag_lib.documents import Block, Content
from rag_lib.readers.equations import from_mathml
from rag_lib.readers.runs import BREAK, EQUATION, Flow, Run, counted, maths, opening_heading, table
from rag_lib.text.words import clean

SITE_FURNITURE = (
    "head, title, script:not([type^='math/tex']), style, template, noscript, nav, footer, button, dialog, svg, "
    "body > header:not(:has(h1)), body > header:has(nav), .headerlink, .anchor-link, .MathJax_Preview, rt, "
    "[role=doc-backlink]:not(.label *), .footnote-backref, .footnote-back, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=search], "
    "[hidden], [aria-hidden=true], .navbar, .sidebar, .breadcrumb, .modal, #nav, #sidebar, #footer, "
    "[style*='display:none' i], [style*='display: none' i]"
)
_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|fieldset|figcaption|figure|form|"
    "header|hr|legend|main|menu|option|p|section|summary|td|th|tr"
)
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_CSS_NUMBER_STYLE = re.compile(r"(lower|upper)-?(alpha|latin|roman)")
# As MathJax finds it.
_TEX = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<shown>(?:[^\\]|\\[^[])+?)\\\]|\$\$(?P<dollars>.+?)\$\$"
    rf"|(?P<environment>\\begin\{{(?P<name>{EQUATION})\}}.{{1,5000}}?\\end\{{(?P=name)\}})",
    re.DOTALL,
)


warnings.filterwarnings("ignore", category=XMLParsedAsHTMLWarning)  # XHTML reads well as HTML.


def read_html(data: bytes) -> Content:
    page = BeautifulSoup(data, "lxml")
    title = re.split(r"\s\|\s", page.title.get_text(strip=True))[0] if page.title else ""
    blocks = html_blocks(main_text(page))
    # A menu's or a section's heading may come first. The page's own outranks all the others.
    first, *others = [block.level for block in blocks if block.kind == "heading"] or [1]
    own = first == 1 or all(level > first for level in others) or not title
    return Content((own and opening_heading(blocks)) or title, blocks)


def main_text(page: BeautifulSoup) -> Tag:
    """The page without its site's furniture, and without what it hides."""
    for element in page.select(SITE_FURNITURE):
        element.extract()
    return page.select_one("main, [role=main]") or page


def html_blocks(element: Tag, depth: int = 0) -> list[Block]:
    flow = Flow(depth)
    _add_children(flow, element, Run(""))
    flow.end_item()
    return flow.blocks


def restyled(style: Run, tag: str, css: str = "") -> Run:
    """`style`, as it is inside an element."""
    css = css.lower().replace(" ", "")
    if tag in ("b", "strong", "dfn", "dt") or "font-weight" in css:
        style = style._replace(bold=not re.search("font-weight:(normal|[1-5]00)", css))
    if tag in ("s", "del", "strike") or "line-through" in css:
        style = style._replace(struck=True)
    if tag == "sup" or "vertical-align:super" in css:
        return style._replace(shift="raised")
    return style._replace(shift="lowered") if tag == "sub" or "vertical-align:sub" in css else style


def _add_children(flow: Flow, parent: Tag, style: Run) -> None:
    """Inline elements take no recursion: an old page may leave thousands of <font> open."""
    waiting = [(child, style) for child in reversed(parent.contents)]
    while waiting:
        node, style = waiting.pop()
        if isinstance(node, Tag):
            style = restyled(style, node.name, str(node.get("style", "")))
            if not _add_whole(flow, node, style):
                waiting += [(child, style) for child in reversed(node.contents)]
        elif not isinstance(node, PreformattedString):
            flow.runs += _text_runs(str(node), style)


def _add_whole(flow: Flow, node: Tag, style: Run) -> bool:
    """False for an element that only styles what is in it."""
    if whole := _whole_run(node):
        flow.runs.append(whole)
    elif re.fullmatch(r"h[1-6]", node.name):
        flow.add_heading(_line(node), int(node.name[1]))
    elif node.name == "pre":
        pieces = (
            "\n" * (each.name == "br") if isinstance(each, Tag) else each.text for each in node.descendants
        )
        flow.add_blocks([Block(clean("".join(pieces)).strip(), "code", level=flow.depth)])
    elif node.name == "table":
        flow.add_blocks(_table(node))
    elif node.name in ("ol", "ul"):
        with flow.nested():
            _label_items(node)
            _add_children(flow, node, style)
    elif node.name == "li":
        flow.start_item([Run(str(node.get("data-label", "• ")))])
        _add_children(flow, node, style)
        flow.end_item()
    elif node.name == "dt":
        flow.start_item([Run(_line(node).rstrip(" :"), bold=True), Run(": ")])
    elif _BLOCK_TAG.fullmatch(node.name):
        flow.end_paragraph()
        _add_children(flow, node, style)
        flow.end_paragraph()
    else:
        return False
    return True


def _label_items(listing: Tag) -> None:
    count = _whole_number(listing.get("start"), 1) - 1
    for item in listing.find_all("li", recursive=False):
        count = _whole_number(item.get("value"), count + 1)
        item["data-label"] = f"{counted(count, _number_style(listing))}. " if listing.name == "ol" else "• "


def _text_runs(text: str, style: Run) -> Iterator[Run]:
    done = 0
    for found in _TEX.finditer(text):
        yield style._replace(text=text[done : found.start()])
        yield maths(found[found.lastgroup or 0], displayed=found.lastgroup != "inline")
        done = found.end()
    yield style._replace(text=text[done:])


def _whole_run(node: Tag) -> Run | None:
    """An element that is read as one: a break, a formula, or a footnote's number, which is no power."""
    if node.name == "br":
        return BREAK
    if node.name.split(":")[-1] == "math":
        return maths(from_mathml(node), displayed=node.get("display") == "block")
    if node.name == "script":
        return maths(node.string or "", displayed="display" in str(node.get("type")))
    if node.name == "img" and re.search("equation|math|latex", str(node.get("class")), re.IGNORECASE):
        return maths(str(node.get("data-equation-content") or node.get("alt", "")).removeprefix("LaTeX:"))
    linked = (node.name == "sup" and node.find("a", href=True)) or (node.name == "a" and node.find("sup"))
    is_note = "noteref" in f"{node.get('role')} {node.get('epub:type')}"
    if (linked or is_note) and (mark := re.fullmatch(r"\W*(\d{1,3})\W*", node.get_text())):
        return Run(f" [{mark[1]}]")
    return None


def _line(node: Tag) -> str:
    return " ".join(block.text for block in html_blocks(node))


def _table(node: Tag) -> Iterator[Block]:
    """A cell that spans rows is repeated in each, so that a row can be read alone."""
    rows: list[list[list[Block]]] = []
    spanning: dict[tuple[int, int], list[Block]] = {}
    lines = [line for line in node.find_all("tr") if line.find_parent("table") is node]
    for number, line in enumerate(lines):
        cells: list[list[Block]] = []
        for cell in line.find_all(["td", "th"], recursive=False):
            while (number, len(cells)) in spanning:
                cells.append(spanning[number, len(cells)])
            blocks = html_blocks(cell.extract())
            below = range(number + 1, min(number + _whole_number(cell.get("rowspan"), 1), len(lines)))
            spanning |= {(other, len(cells)): blocks for other in below}
            cells.append(blocks)
        rows.append(cells)
    yield from html_blocks(node)  # What the cells leave, such as the caption.
    yield from table(rows)


def _number_style(node: Tag) -> str:
    if named := _CSS_NUMBER_STYLE.search(f"{node.get('style')} {node.get('class')}"):
        return named[1] + ("Roman" if named[2] == "roman" else "Letter")
    return _NUMBER_STYLES.get(str(node.get("type")), "")


def _whole_number(value: object, default: int) -> int:
    return int(str(value)) if re.fullmatch(r"\d{1,6}", str(value)) else default
