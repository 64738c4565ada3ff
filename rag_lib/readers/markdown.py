"""Markdown to blocks. Notebooks and LaTeX are converted to Markdown and end here too."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from core_lib.decoding import decode_text
from rag_lib.documents import Block, Content
from rag_lib.readers.html import html_blocks, main_text, restyled
from rag_lib.readers.runs import (
    BREAK,
    FIELD,
    LABELLED_LINE,
    Run,
    maths,
    one_block,
    opening_heading,
    paragraph,
    row,
)
from rag_lib.text.words import ENUMERATOR, clean

_PARSER = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(front_matter_plugin)
    .use(amsmath_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
_FRONT_TITLE = re.compile(r"^title *: *[>|]?-?(.*(?:\n +.*)*)", re.MULTILINE | re.IGNORECASE)
_CODE = r"(?P<code>^ *(?P<fence>`{3,}|~{3,})(?s:.*?)^ *(?P=fence)|`[^`\n]+`)"
# Without a sign of maths in it, \[1\] is only a pair of escaped brackets.
_BRACKETED_MATHS = re.compile(
    rf"{_CODE}|\\{{1,2}}\((?P<inline>(?s:.){{1,500}}?)\\{{1,2}}\)"
    r"|(?<!\\)\\{1,2}\[(?!\d+(?:pt|mm|em|ex)\])(?P<shown>(?s:.){1,2000}?)\\{1,2}\]",
    re.MULTILINE,
)
_MATHS_SIGN = re.compile(r"[=^<>+]|\\[A-Za-z]|(?<!\\)_")
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w-]*)(?P<attributes>[^>]*)>")
_STYLING_TAGS = ("b", "strong", "dfn", "s", "del", "strike", "sup", "sub", "span")
# Pandoc's and R Markdown's 10^8^ and H~2~O.
_PANDOC_SHIFT = re.compile(r"(?<=[\w)])(?:\^(?P<raised>[\w+−.-]{1,12})\^|~(?P<lowered>[\w+−,-]{1,12})~)")
_FOOTNOTE = re.compile(r"\[\^([\w-]{1,30})\](:?)")
_DIVISION = re.compile(r"^ *:{3,}(?: *\{[^{}\n]*\}| *[\w-]+)? *$", re.MULTILINE)
_HEADING_ATTRIBUTES = re.compile(r" *\{(?:[#.][^{}]*|-)\}$")
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:prf:)?(note|tip|hint|warning|important|caution|attention|seealso|admonition|margin|sidebar|"
    r"definition|theorem|lemma|corollary|proposition|proof|remark|example|exercise)\} *(.*)"
)
# As Quarto and HTML fold a solution away.
_SOLUTION_BOX = re.compile(
    r":{3,} ?\{?\.?(?:solution|answer)\b.*|<summary>(?:<\w+>)?(?:solution|answer)s?\b.{0,40}?</summary>",
    re.IGNORECASE,
)
# Speaker notes, as Pandoc and Quarto mark them, and Jekyll's comments.
_UNPRINTED = re.compile(
    r"^:{3,} *(?:notes|\{[^{}\n]*\.notes\b[^{}\n]*\}) *\n"
    r"(?:^:{3,} *[^\s:].*\n(?:(?!:::).*\n)*:{3,} *\n|(?!:::).*\n)*+(?::{3,} *$|.*\Z)"
    r"|\{%-? *comment *-?%\}(?s:.*?)(?:\{%-? *endcomment *-?%\}|\Z)",
    re.MULTILINE,
)
_SITE_TEMPLATE = re.compile(r"\{%.{0,200}?%\}|\{\{ ?(site|page)\.[\w.]+ ?\}\}|\{:[^{}\n]{0,200}\}")


def read_markdown(data: bytes) -> Content:
    return markdown_content(decode_text(data))


def markdown_content(text: str) -> Content:
    tree = _parse(text)
    blocks = list(_blocks(tree, depth=0))
    front = next((node.content for node in tree.children if node.type == "front_matter"), "")
    stated = _FRONT_TITLE.search(front)
    return Content(" ".join(stated[1].split()).strip("\"'") if stated else opening_heading(blocks), blocks)


def printed(text: str) -> str:
    return _UNPRINTED.sub("", re.sub(r"\r\n?", "\n", text))


def _parse(text: str) -> SyntaxTreeNode:
    text = _SITE_TEMPLATE.sub("", printed(clean(text).replace("\u00a0", " ")))
    text = _BRACKETED_MATHS.sub(_in_dollars, text)
    text = _DIVISION.sub("", _SOLUTION_BOX.sub("Solution: ", text))
    text = re.sub(rf"{_CODE}|{_FOOTNOTE.pattern}", _footnote, text, flags=re.MULTILINE)
    return SyntaxTreeNode(_PARSER.parse(text.lstrip("\r\n")))


def _in_dollars(found: re.Match[str]) -> str:
    if found["inline"]:
        return f"${found['inline'].strip()}$"
    is_maths = found["shown"] and _MATHS_SIGN.search(found["shown"])
    return f"$${' '.join(found['shown'].split())}$$" if is_maths else found[0]


def _footnote(found: re.Match[str]) -> str:
    """CommonMark would take a short note for a link's address, and drop it."""
    if found["code"]:
        return found[0]
    name, defines = found.groups()[-2:]
    return f"\n\\[{name}]" if defines else f" \\[{name}]"


def _blocks(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    return (block for node in parent.children for block in _node_blocks(node, depth) if block.text)


def _node_blocks(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    match node.type:
        case "heading":
            text = one_block(_runs(_tokens(node))).text
            yield Block(_HEADING_ATTRIBUTES.sub("", text), "heading", level=int(node.tag[1]))
        case "paragraph":
            for index, tokens in enumerate(_labelled_lines(_tokens(node))):
                runs = [Run("" if index else _item_label(node)), *_runs(tokens)]
                lettered = bool(
                    index and depth and ENUMERATOR.match(one_block(runs).text)
                )  # Markdown has no "a." list.
                yield from paragraph(runs, level=depth + lettered)
        case "math_block" | "math_block_label" | "amsmath":
            yield from paragraph([maths(node.content, displayed=True)], level=depth)
        case "fence" | "code_block":
            yield from _listing(node, depth)
        case "tr":
            yield from row(paragraph(_runs(_tokens(cell))) for cell in node.children)
        case "html_block":
            yield from html_blocks(main_text(BeautifulSoup(node.content, "html.parser")), depth)
        case _:
            yield from _blocks(node, depth + (node.type == "list_item"))


def _listing(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    """A fence holds code, unless it is GitHub's or MyST's way to set a formula or a box of prose."""
    body = re.sub(r"\A(:[\w-]+:.*\n)+", "", node.content)
    if node.info.strip() in ("math", "{math}"):
        yield from paragraph([maths(body, displayed=True)], level=depth)
    elif box := _PROSE_DIRECTIVE.match(node.info):
        label = box[2] if box[1] == "admonition" else f"{box[1].capitalize()}: {box[2]}"
        yield from _blocks(_parse(f"{label}\n\n{body}"), depth)
    else:
        if node.info.startswith("{solution"):
            yield Block("Solution:", level=depth)
        yield Block(node.content.strip(), "code", level=depth)


def _item_label(paragraph: SyntaxTreeNode) -> str:
    """A list item's bullet, or its number: as typed, unless every item was typed with the same."""
    item = paragraph.parent
    if item is None or item.type != "list_item" or item.children[0] is not paragraph or item.parent is None:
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
    """A paragraph, parted before each line that opens a problem, a part, an answer or a list's next field."""

    def line(start: int) -> str:
        return "".join(
            each.content or " " * each.type.endswith("break") for each in tokens[start : start + 6]
        )

    labels = (LABELLED_LINE, FIELD) if FIELD.match(line(0)) else (LABELLED_LINE,)
    starts = [
        index + 1
        for index, token in enumerate(tokens)
        if token.type == "softbreak" and any(label.match(line(index + 1)) for label in labels)
    ]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _runs(tokens: list[Token]) -> Iterator[Run]:
    styles = [Run("")]
    for index, token in enumerate(tokens):
        tag = _TAG.fullmatch(token.content if token.type == "html_inline" else f"<{token.tag}>")
        name = tag["name"].lower() if tag else ""
        if token.type == "text":
            yield from _text_runs(token.content, styles[-1])
        elif token.type in ("code_inline", "softbreak"):
            yield styles[-1]._replace(text=token.content or " ")
        elif token.type.startswith("math_inline"):
            beside = [*tokens[max(index - 1, 0) : index], *tokens[index + 1 : index + 2]]
            alone = token.type.endswith("double") and all(each.type.endswith("break") for each in beside)
            yield maths(token.content, displayed=alone)._replace(bold=styles[-1].bold)
        elif name == "br":
            yield BREAK
        elif tag and name in _STYLING_TAGS:
            closes = token.nesting < 0 or tag["closes"]
            styles = (
                styles[:-1] or styles if closes else [*styles, restyled(styles[-1], name, tag["attributes"])]
            )


def _text_runs(text: str, style: Run) -> Iterator[Run]:
    done = 0
    for found in _PANDOC_SHIFT.finditer(text):
        yield style._replace(text=text[done : found.start()])
        yield style._replace(text=found[0][1:-1], shift="raised" if found["raised"] else "lowered")
        done = found.end()
    yield style._replace(text=text[done:])
