"""reStructuredText, through docutils. It is never let to read another file or to fetch anything."""

import re

from bs4 import BeautifulSoup
from docutils.core import publish_parts
from docutils.parsers.rst.languages import en

from core_lib.decoding import decode_text
from rag_lib.documents import Content
from rag_lib.readers.html import html_blocks, main_text
from rag_lib.readers.runs import opening_heading

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "initial_header_level": 1,
    "embed_stylesheet": False,
    "syntax_highlight": "none",
    "math_output": "MathJax none",
    "line_length_limit": 10**6,
}
_DIRECTIVE = re.compile(
    r"^(?P<indent>[ \t]*)\.\. (?P<name>[\w:-]+?)::(?P<argument>(?:[ \t].*)?)"
    r"(?P<options>(?:\n[ \t]+:[\w-]+:(?:[ \t].*)?$)*)",
    re.MULTILINE,
)
_ROLE = re.compile(r"(?<![\w`]):(?P<name>[\w:-]{1,30}):`(?P<text>[^`]+?)(?:\s*<[^`<>]+>)?`")
_NOT_PRINTED = re.compile(r"toctree|todo|index|ifconfig|highlight|literalinclude|(current)?module|auto\w+")
_LISTINGS = ("code", "code-block", "sourcecode", "ipython", "testcode", "doctest", "jupyter-execute")


def read_rst(data: bytes) -> Content:
    source = "\n".join(decode_text(data).splitlines())
    source = _ROLE.sub(_known_role, _DIRECTIVE.sub(_known_directive, source))
    page = publish_parts(source, writer="html5", settings_overrides=_SETTINGS)["html_body"]
    page = page.replace('class="sidebar"', "")  # An author's aside here, and not a site's menu.
    blocks = html_blocks(main_text(BeautifulSoup(page, "html.parser")))
    return Content(opening_heading(blocks), blocks)


def _known_directive(found: re.Match[str]) -> str:
    """Docutils drops a directive that it does not know, such as Sphinx's, with all that is in it."""
    indent, name, argument = found["indent"], found["name"].lower(), found["argument"].strip()
    if name in _LISTINGS:
        return f"{indent}.. code::"
    if name == "math":
        return f"{indent}.. math:: {argument}"
    if _NOT_PRINTED.fullmatch(name) or (name == "only" and argument not in ("html", "latex")):
        return f"{indent}.. {name}"  # A comment.
    if name in en.directives:
        return found[0]
    label = "" if name == "only" else f"{name.rpartition(':')[2].capitalize()}: {argument}"
    return f"{indent}{label}\n"


def _known_role(found: re.Match[str]) -> str:
    if found["name"] in en.roles:
        return found[0]
    return f"**{found['text']}**" if found["name"] == "dfn" else f"*{found['text'].lstrip('~')}*"
