"""Markdown to blocks. The other text formats are converted to Markdown and end here too."""

import re
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

from bs4 import BeautifulSoup, UnicodeDammit
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from rag_lib.documents import CELL_SEPARATOR, Block, Content, Mark
from rag_lib.text import SOFT_HYPHEN, clean

OWN_LABEL = "\ue000"  # Opens a list item whose text has its label, such as "(b)", which Markdown lacks.
# A line that opens so is no continuation of the line above.
LABELLED_LINE = re.compile(
    r"\(?[a-h]\) |[a-hA-E]\. |[A-E]\) |(?:Problem|Question|Exercise|Task|Q) ?\d+ ?(?:[.:)(\[]|$)"
    r"|(?:Answer|Ans|Solution|ANSWER|SOLUTION|[QA]\d{0,2}):"
)

_PARSER = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(front_matter_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
_FRONT_TITLE = re.compile(r"^title\s*:\s*[\"']?(.+?)[\"']?\s*$", re.MULTILINE | re.IGNORECASE)
_BRACKETED_MATHS = re.compile(r"\\{1,2}\((.{1,500}?)\\{1,2}\)", re.DOTALL)
# As Quarto and HTML fold a solution away.
_SOLUTION_BOX = re.compile(
    r":{3,} ?\{?\.?(?:solution|answer)\b.*|<summary>(?:<\w+>)?(?:solution|answer)s?\b.{0,40}?</summary>",
    re.IGNORECASE,
)
_SITE_TEMPLATE = re.compile(r"\{%.{0,200}?%\}|\{\{ ?(site|page)\.[\w.]+ ?\}\}|\{:[^{}\n]{0,200}\}")


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""


def counted(count: int, style: str) -> str:
    """A list item's number in a style as Word names them, such as `lowerLetter` or `upperRoman`."""
    if style.endswith("Letter"):
        label = ascii_lowercase[(count - 1) % 26]
    elif style.endswith("Roman") and 0 < count < 40:
        label = "x" * (count // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[count % 10]
    else:
        label = str(count)
    return label.upper() if style.startswith("upper") else label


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
    text = _SOLUTION_BOX.sub("Solution: ", text)
    return SyntaxTreeNode(_PARSER.parse(text.lstrip("\r\n")))


def _blocks(parent: SyntaxTreeNode, page: int | None, depth: int) -> Iterator[Block]:
    return (block for node in parent.children for block in _node_blocks(node, page, depth) if block.text)


def _node_blocks(node: SyntaxTreeNode, page: int | None, depth: int) -> Iterator[Block]:
    match node.type:
        case "heading":
            yield Block(_inline(_tokens(node))[0], "heading", page, level=int(node.tag[1]))
        case "paragraph":
            for index, tokens in enumerate(_labelled_lines(_tokens(node))):
                text, marks = _inline(tokens, "" if index else _item_label(node))
                yield Block(text, "text", page, level=depth, marks=marks)
        case "math_block" | "math_block_label":
            yield Block(f"$${' '.join(node.content.split())}$$", "formula", page, level=depth)
        case "fence" | "code_block":
            if node.info.startswith("{solution"):
                yield Block("Solution:", "text", page, level=depth)
            yield Block(node.content.strip(), "code", page, level=depth)
        case "tr":
            cells = [_inline(_tokens(cell))[0] for cell in node.children]
            yield Block(CELL_SEPARATOR.join(cells) if any(cells) else "", "row", page)
        case "html_block":
            text = BeautifulSoup(node.content, "html.parser").get_text(" ")
            yield Block(" ".join(text.split()), "text", page, level=depth)
        case _:
            yield from _blocks(node, page, depth + (node.type == "list_item"))


def _item_label(paragraph: SyntaxTreeNode) -> str:
    """A list item's bullet, or its number: as typed, unless every item was typed with the same."""
    item = paragraph.parent
    if item is None or item.type != "list_item" or item.children[0] is not paragraph or item.parent is None:
        return ""
    if paragraph.children[0].content.startswith(OWN_LABEL):
        return ""
    if item.parent.type == "bullet_list":
        return "• "
    place, second = item.parent.children.index(item), item.parent.children[:2][-1]
    start = int(item.parent.attrs.get("start", 1))
    counts_itself = int(second.info) > start and int(item.info) >= start + place
    return f"{int(item.info) if counts_itself else start + place}. "


def _tokens(node: SyntaxTreeNode) -> list[Token]:
    inline = node.children[0].token if node.children else None
    return (inline and inline.children) or []


def _labelled_lines(tokens: list[Token]) -> list[list[Token]]:
    """A paragraph, parted before each line that opens a problem, a part or an answer."""
    starts = [
        index + 1
        for index, token in enumerate(tokens)
        if token.type in ("softbreak", "hardbreak")
        and LABELLED_LINE.match("".join(each.content for each in tokens[index + 1 : index + 6]))
    ]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _inline(tokens: list[Token], text: str = "") -> tuple[str, tuple[Mark, ...]]:
    marks, bold_from = [], 0
    for token in tokens:
        match token.type:
            case "text" | "code_inline":
                text += token.content.replace(OWN_LABEL, "")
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
