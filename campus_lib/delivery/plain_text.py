"""Markdown with LaTeX as text for mail, calendars and terminals, which typeset neither."""

import re
from functools import cache
from typing import Any

from core_lib.markup import MATHS, escape
from core_lib.raised import shifted

_MARKUP = (
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<layout>^#{1,6} +|^\|[-:| ]+\|\n)"
    r"|(?<![\w*])\*{1,2}(?P<stressed>[^\s*][^*\n]*)\*{1,2}(?![\w*])"
)
_PIECE = re.compile(f"{MATHS.pattern}|{_MARKUP}", MATHS.flags | re.MULTILINE)
_PIECE_OF_MATHS = re.compile(rf"(?P<escaped>\\[\\$])|{MATHS.pattern}", MATHS.flags)
_SCRIPT = re.compile(r"(?<!\\)([_^])(\{|\\[a-zA-Z]+(?![a-zA-Z{])|[^\s\\])")
_RELATION = re.compile(
    r"\\(?:[lgn]eq?|in|to|approx|sim|equiv|times|cdot|[a-zA-Z]*arrow|subseteq)(?![a-zA-Z])"
)
_AS_THEY_ARE = ("overset", "underset", "underbrace", "overbrace")  # The library drops what they add.


def plain_text(markdown: str) -> str:
    return _PIECE.sub(_rewrite, markdown)


def plain_maths(text: str) -> str:
    """For text that has LaTeX in it but is not Markdown."""
    return MATHS.sub(_rewrite, text)


def without_latex(markdown: str) -> str:
    """Still Markdown."""
    return _PIECE_OF_MATHS.sub(lambda piece: piece["escaped"] or escape(_rewrite(piece)), markdown)


def _rewrite(piece: re.Match[str]) -> str:
    text = piece[str(piece.lastgroup)]
    match piece.lastgroup:
        case "escaped":
            return text
        case "layout":
            return ""
        case "stressed":
            return plain_text(text)
    from pylatexenc.latexwalker import LatexWalker

    converter = _converter()
    context = converter.latex_context
    macros = set(re.findall(r"\\(?:\\|([a-zA-Z]+))", text)) - {"", "begin", "end"}
    environments = re.findall(r"\\begin\{(.*?)\}", text)
    known = all(map(context.get_macro_spec, macros - {"left", "right"})) and macros.isdisjoint(_AS_THEY_ARE)
    known = known and all(name.endswith(("matrix", "cases")) for name in environments)
    if (
        not known
        or text.count("{") - text.count(r"\{") != text.count("}") - text.count(r"\}")
        or text.count("{") > 40
    ):
        return piece[0]  # LaTeX that is left as written is better than a formula with a part missing.
    text = _SCRIPT.sub(_as_macro, text.replace("%", r"\%").replace(r"\\%", r"\%"))
    text = _RELATION.sub(r" \g<0>{} ", text)  # The library closes them up to what follows.
    nodes = LatexWalker(text, _parsing()).get_latex_nodes()[0]
    return " ".join(converter.nodelist_to_text(nodes).split())


def _as_macro(script: re.Match[str]) -> str:
    name = r"\raised" if script[1] == "^" else r"\lowered"
    return name + ("{" if script[2] == "{" else f"{{{script[2]}}}")


def _script(node: Any, l2tobj: Any) -> str:
    """The library's own rendering of e^{-at} is e^-at, which hides where the exponent ends."""
    text = "".join(l2tobj.nodelist_to_text(node.nodeargd.argnlist[0].nodelist).split())
    shown = shifted(text, node.macroname) if text else ""
    return shown[0] + text if len(text) == 1 and len(shown) > 1 else shown


def _cases(node: Any, l2tobj: Any) -> str:
    rows = (" ".join(row.split()) for row in l2tobj.nodelist_to_text(node.nodelist).split("\n"))
    return f"{{ {'; '.join(filter(None, rows))} }}"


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
    stands_alone = stands_alone or (before.endswith("(") and after.startswith((")", r"\right)")))
    return shown if stands_alone else f"({shown})"


@cache
def _parsing() -> Any:
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import std_macro

    context = get_default_latex_context_db()
    context.add_context_category("scripts", macros=[std_macro(name, "{") for name in ("raised", "lowered")])
    return context


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import (
        EnvironmentTextSpec,
        LatexNodes2Text,
        MacroTextSpec,
        get_default_latex_context_db,
    )

    context = get_default_latex_context_db()
    # The library's own rendering of \frac{1}{s+2} is 1/s+2, which is another number.
    macros = [MacroTextSpec("frac", _fraction), MacroTextSpec("ne", "≠")]
    macros += [MacroTextSpec("raised", _script), MacroTextSpec("lowered", _script)]
    cases = [EnvironmentTextSpec("cases", _cases)]
    context.add_context_category("unambiguous", macros=macros, environments=cases, prepend=True)
    return LatexNodes2Text(context, keep_braced_groups=True, strict_latex_spaces="based-on-source")
