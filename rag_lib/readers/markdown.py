"""Markdown to blocks. The other text formats are converted to Markdown and end here too."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, UnicodeDammit
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from rag_lib.documents import CELL_SEPARATOR, Block, Content, Mark
from rag_lib.text import SOFT_HYPHEN, clean

_PARSER = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(front_matter_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
_FRONT_TITLE = re.compile(r"^title\s*:\s*[\"']?(.+?)[\"']?\s*$", re.MULTILINE | re.IGNORECASE)
_BRACKETED_MATHS = re.compile(r"\\{1,2}\((.{1,500}?)\\{1,2}\)", re.DOTALL)
_SITE_TEMPLATE = re.compile(r"\{%.{0,200}?%\}|\{\{ ?(site|page)\.[\w.]+ ?\}\}|\{:[^{}\n]{0,200}\}")


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""


def read_markdown(data: bytes) -> Content:
    return markdown_content(decode(data))


def markdown_content(text: str, title: str = "") -> Content:
    tree = _parse(text)
    blocks = list(_blocks(tree, page=None, depth=0))
    front = next((node.content for node in tree.children if node.type == "front_matter"), "")
    stated = _FRONT_TITLE.search(front)
    heading = next((block.text for block in blocks[:3] if block.kind == "heading"), "")
    return Content(title=stated[1] if stated else heading or title, blocks=blocks)


def markdown_blocks(text: str, page: int | None) -> list[Block]:
    return list(_blocks(_parse(text), page, depth=0))


def _parse(text: str) -> SyntaxTreeNode:
    text = _SITE_TEMPLATE.sub("", clean(text).replace(SOFT_HYPHEN, "").replace("\u00a0", " "))
    text = _BRACKETED_MATHS.sub(lambda maths: f"${maths[1].strip()}$", text)
    return SyntaxTreeNode(_PARSER.parse(text.lstrip("\r\n")))


def _blocks(parent: SyntaxTreeNode, page: int | None, depth: int) -> Iterator[Block]:
    return (block for node in parent.children for block in _node_blocks(node, page, depth) if block.text)


def _node_blocks(node: SyntaxTreeNode, page: int | None, depth: int) -> Iterator[Block]:
    match node.type:
        case "heading":
            yield Block(_inline(node)[0], "heading", page, level=int(node.tag[1]))
        case "paragraph":
            text, marks = _inline(node, _item_label(node))
            yield Block(text, "text", page, level=depth, marks=marks)
        case "math_block" | "math_block_label":
            yield Block(f"$${' '.join(node.content.split())}$$", "formula", page, level=depth)
        case "fence" | "code_block":
            yield Block(node.content.strip(), "code", page, level=depth)
        case "tr":
            cells = [_inline(cell)[0] for cell in node.children]
            yield Block(CELL_SEPARATOR.join(cells) if any(cells) else "", "row", page)
        case "html_block":
            text = BeautifulSoup(node.content, "html.parser").get_text(" ")
            yield Block(" ".join(text.split()), "text", page, level=depth)
        case _:
            yield from _blocks(node, page, depth + (node.type == "list_item"))


def _item_label(paragraph: SyntaxTreeNode) -> str:
    """A list item's bullet, or the number that a reader sees, whichever was typed."""
    item = paragraph.parent
    if item is None or item.type != "list_item" or item.children[0] is not paragraph or item.parent is None:
        return ""
    if item.parent.type == "bullet_list":
        return "• "
    return f"{int(item.parent.attrs.get('start', 1)) + item.parent.children.index(item)}. "


def _inline(node: SyntaxTreeNode, text: str = "") -> tuple[str, tuple[Mark, ...]]:
    marks, bold_from = [], 0
    inline = node.children[0].token if node.children else None
    for token in (inline and inline.children) or []:
        match token.type:
            case "text" | "code_inline":
                text += token.content
            case "softbreak" | "hardbreak":
                text += " "
            case "math_inline" | "math_inline_double":
                text += f"${' '.join(token.content.split())}$"
            case "html_inline" if token.content.startswith("<br"):
                text += " "
            case "strong_open":
                bold_from = len(text)
            case "strong_close":
                marks.append(Mark("bold", bold_from, len(text)))
    return text.rstrip(), tuple(marks)
