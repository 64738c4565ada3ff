"""A model's Markdown, whole or as it arrives: cut into sentences, and made safe.

Emphasis, lists, tables, code and maths stay. A link, an image, HTML or a quotation block, which is kept
for the course's own words, cannot be written.
"""

import re
from itertools import pairwise

from core_lib.markup import MATHS, inert
from rag_lib.text.sentences import sentence_spans

_FENCE = r"^[ \t]*```(?P<language>[\w+-]*)[^`\n]*\n(?P<program>.*?)(?:^[ \t]*```+[ \t]*$|\Z)"
_CODE = r"(?<!`)`(?P<code>[^`\n]+)`(?!`)"
_SPACED_MATHS = r"(?<![\\\d])(?<!\d )\$ (?P<spaced>[^$\n]+) \$"
VERBATIM = re.compile(f"{_FENCE}|{_CODE}|{MATHS.pattern}|{_SPACED_MATHS}", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*[:/][^()\n]*\)")
# Renderers link an address however it is escaped, unless it is code.
_ADDRESS = r"(?P<address>(?:https?://|ftp://|www\.|[\w.+-]{1,64}@(?=[\w-]+\.\w))[^\s`|<>\\$]*)"
_SPECIAL = re.compile(
    rf"{_ADDRESS}|\\[\\$`~<>*_|#&]|[\\$`~<]|&(?=#?\w+;)|(?<=\])[(:]|(?<=[!:])\[|:(?=\{{|[^\W_][\w/-]*[\[{{:])",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"^([ \t*+.)\d-]*)>", re.MULTILINE)
_HEADING = re.compile(r"^#{1,3} ", re.MULTILINE)
_UNCLOSED = re.compile(r"```|\$\$|\\[\[(]|[`$\[][^\n]{0,200}\Z")
_BRACKETED = re.compile(r"\[[^\[\]\n]*\](?:\([^()\n]*\)|(?!\(|\Z))")
_LAST_WORD = re.compile(r"\s*(?<!\S)\S*\Z")
_UNBROKEN = re.compile(rf"{VERBATIM.pattern}|\bpp?\. \d", VERBATIM.flags)
_AS_QUOTES = str.maketrans("*[", '"(')  # A sentence may begin or end with these as with those.


def safe(markdown: str) -> str:
    markdown, written, position = "\n".join(f"{markdown} ".splitlines())[:-1], "", 0
    for found in VERBATIM.finditer(markdown):
        written += _prose(markdown[position : found.start()])
        written += _verbatim(found, written)
        position = found.end()
    return written + _prose(markdown[position:])


def sentences(markdown: str) -> list[str]:
    """Each with the space before it. A heading, a row, a displayed formula or a program is one too."""
    masked = _UNBROKEN.sub(lambda found: "X" * len(found[0]), markdown).translate(_AS_QUOTES)
    lines = re.finditer(r"\S(?:.*\S)?", masked)
    ends = [line.start() + end for line in lines for _, end in sentence_spans(line[0])]
    return [markdown[start:end] for start, end in pairwise([0, *ends])]


def settled(markdown: str) -> str:
    """As much of an unfinished text as will read the same when it goes on."""
    closed = _BRACKETED.sub(_blanked, VERBATIM.sub(_blanked, markdown))
    unclosed = _UNCLOSED.search(closed)
    return markdown[: len(_LAST_WORD.sub("", closed[: unclosed.start() if unclosed else None], count=1))]


def _blanked(found: re.Match[str]) -> str:
    is_open = found.lastgroup == "program" and found.end("program") == found.end()
    return found[0] if is_open else "x" * len(found[0])


def _prose(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        return f" `{found[0]}` " if found["address"] else f"\\{found[0][-1]}"

    text = _SPECIAL.sub(escaped, _LINK.sub(r"\1", text))
    return _HEADING.sub("#### ", _QUOTATION.sub(r"\1\\>", text))


def _verbatim(found: re.Match[str], before: str) -> str:
    """Each is written so that no renderer can take it to end sooner than it does."""
    if found.lastgroup == "program":
        program = re.sub(r"`{3,}", "``", found["program"]).rstrip()
        return f"\n```{found['language']}\n{program}\n```"
    if found.lastgroup == "code":  # In a table, a bar would end it.
        return f"`{found['code'].replace('|', '∣')}`"
    tex, line = inert(" ".join(found[found.lastgroup or 0].split())), before.rpartition("\n")[2]
    tex = tex.replace("|", r"\vert ") if line.lstrip().startswith("|") else tex
    stands_alone = not line.strip() and found.lastgroup in ("display", "bracketed")
    if stands_alone and re.match(r"[ \t]*(\n|\Z)", found.string[found.end() :]):
        return f"$$\n{line}{tex}\n{line}$$"
    return f"${tex}$"
