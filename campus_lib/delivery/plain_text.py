"""Markdown with LaTeX as text for mail and calendars, which typeset neither."""

import re
from functools import cache
from typing import Any

from core_lib.markup import MATHS

_MARKUP = (
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<layout>^#{1,6} +|^\|[-:| ]+\|\n)"
    r"|(?<![\w*])\*{1,2}(?P<stressed>[^\s*][^*\n]*)\*{1,2}(?![\w*])"
)
_PIECE = re.compile(f"{MATHS.pattern}|{_MARKUP}", MATHS.flags | re.MULTILINE)


def plain_text(markdown: str) -> str:
    return _PIECE.sub(_rewrite, markdown)


def plain_maths(text: str) -> str:
    """For text that has LaTeX in it but is not Markdown."""
    return MATHS.sub(_rewrite, text)


def _rewrite(piece: re.Match[str]) -> str:
    text = piece[str(piece.lastgroup)]
    match piece.lastgroup:
        case "escaped":
            return text
        case "layout":
            return ""
        case "stressed":
            return plain_text(text)
    converter = _converter()
    context = converter.latex_context
    macros = set(re.findall(r"\\(?:\\|([a-zA-Z]+))", text)) - {"", "begin", "end"}
    environments = re.findall(r"\\begin\{(.*?)\}", text)
    known = all(map(context.get_macro_spec, macros)) and all(name.endswith("matrix") for name in environments)
    if not known or text.count("{") != text.count("}") or text.count("{") > 40:
        return piece[0]  # LaTeX that is left as written is better than a formula with a part missing.
    return " ".join(converter.latex_to_text(text.replace("%", r"\%").replace(r"\\%", r"\%")).split())


def _fraction(node: Any, l2tobj: Any) -> str:
    parts = [
        l2tobj.nodelist_to_text(getattr(part, "nodelist", [part])).strip() for part in node.nodeargd.argnlist
    ]
    shown = "/".join(part if re.fullmatch(r"\d+|\w", part) else f"({part})" for part in parts)
    before, after = (
        node.parsing_state.s[: node.pos].rstrip(),
        node.parsing_state.s[node.pos + node.len :].lstrip(),
    )
    stands_alone = before[-1:] in ("", "=", "+", "-") and after[:1] in ("", "=", "+", "-")
    return shown if stands_alone else f"({shown})"


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    # The library's own rendering of \frac{1}{s+2} is 1/s+2, which is another number.
    macros = [MacroTextSpec("frac", _fraction), MacroTextSpec("ne", "≠")]
    context.add_context_category("unambiguous", macros=macros, prepend=True)
    return LatexNodes2Text(context, keep_braced_groups=True, strict_latex_spaces="based-on-source")
