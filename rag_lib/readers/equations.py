"""Office's equations (OMML) and the web's (MathML) as LaTeX. An unknown element gives its content."""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

from bs4 import Tag
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from rag_lib.text.words import clean

Element = Any

_SYMBOLS = {
    chr(code): f"{found[1]} "
    for code, tex in get_builtin_uni2latex_dict().items()
    if (found := re.fullmatch(r"\\ensuremath\{(\\[A-Za-z]+)\}", tex))
} | {"−": "-", "×": r"\times ", "·": r"\cdot ", "±": r"\pm ", "…": r"\ldots ", "→": r"\to ", "′": "'"}
_ESCAPED = {"\\": r"\backslash ", "$": r"\textdollar "} | {sign: f"\\{sign}" for sign in "{}%#&_"}
_ACCENTS = {
    mark: name
    for name, marks in {
        "hat": "\u0302^ˆ",
        "tilde": "\u0303~˜",
        "bar": "\u0304\u0305¯‾",
        "dot": "\u0307˙",
        "ddot": "\u0308¨",
        "vec": "\u20d7\u20d1→",
        "check": "\u030c",
        "overbrace": "⏞",
        "underbrace": "⏟",
    }.items()
    for mark in marks
}
_FUNCTION = re.compile(
    r"(arc)?(sin|cos|tan)|(sin|cos|tan)h|cot|sec|csc|exp|ln|log|lim|max|min|sup|inf|det|arg|gcd"
)
_ALPHABETS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}


def from_omml(element: Element | None) -> str:
    """`element` has no namespaces, as `Package` gives it."""
    if element is None or element.tag.endswith("Pr") or element.tag == "del":
        return ""
    if element.tag == "r":
        return _omml_run(element)
    if element.tag not in _OMML:
        return _tight("".join(map(from_omml, element)))
    return _OMML[element.tag](_Parts(element))


def from_mathml(element: Tag) -> str:
    name = element.name.split(":")[-1]
    if source := element.find(re.compile("annotation$"), encoding=re.compile("tex", re.I), recursive=False):
        return source.get_text()
    if name in ("mi", "mn", "mo"):
        return _symbols(element.get_text().strip())
    if name in ("mtext", "ms"):
        return _words(element.get_text())
    if name.startswith("annotation") or name == "mphantom":
        return ""
    parts = [from_mathml(child) for child in element.children if isinstance(child, Tag)]
    first, second, third = (*parts, "", "", "")[:3]
    if name in ("mover", "munder") and (accent := _ACCENTS.get(element.get_text().strip()[-1:])):
        return rf"\{accent}{{{first}}}"
    forms = {
        "mfrac": rf"\frac{{{first}}}{{{second}}}",
        "msqrt": rf"\sqrt{{{''.join(parts)}}}",
        "mroot": rf"\sqrt[{second}]{{{first}}}",
        "mfenced": _fenced(str(element.get("open", "(")), ",".join(parts), str(element.get("close", ")"))),
        "mtable": _matrix(parts),
        "mtr": " & ".join(parts),
        **dict.fromkeys(("msub", "munder"), _scripts(first, second, "")),
        **dict.fromkeys(("msup", "mover"), _scripts(first, "", second)),
        **dict.fromkeys(("msubsup", "munderover"), _scripts(first, second, third)),
    }
    return _tight(forms.get(name, "".join(parts)))


class _Parts:
    """An OMML element's arguments as LaTeX, and its settings, any of which may be missing."""

    def __init__(self, element: Element) -> None:
        self.element = element

    def __getitem__(self, name: str) -> str:
        return from_omml(self.element.find(name))

    def each(self, name: str) -> list[str]:
        return [from_omml(child) for child in self.element.findall(name)]

    def setting(self, name: str, default: str) -> str:
        found = self.element.find(f"{self.element.tag}Pr/{name}")
        return default if found is None else found.get("val", "")


def _omml_run(run: Element) -> str:
    text = "".join(piece.text or "" for piece in run.iter("t"))
    if run.find("rPr/nor") is not None or re.search(r"[^\W\d_]{2} +[^\W\d_]{2}", text):
        return _words(text)
    aligned = text.split("&") if any(True for _ in run.iterancestors("eqArr")) else [text]
    tex = "&".join(map(_symbols, aligned))
    alphabet = _ALPHABETS.get(run.xpath("string(rPr/scr/@val)"))
    return rf"\{alphabet}{{{tex}}}" if alphabet else tex


def _symbols(text: str) -> str:
    text = clean(text)
    if _FUNCTION.fullmatch(text):
        return f"\\{text} "
    return "".join(_ESCAPED.get(sign) or _SYMBOLS.get(sign, sign) for sign in text)


def _words(text: str) -> str:
    return rf"\text{{{''.join(_ESCAPED.get(sign, sign) for sign in normalize('NFKC', text))}}}"


def _tight(tex: str) -> str:
    """A command needs the space after it only before a letter."""
    return re.sub(r"(\\[A-Za-z]+) (?=[^\w\s]|[\d_])", r"\1", tex)


def _scripts(base: str, below: str, above: str) -> str:
    grouped = f"{{{base}}}" if base.endswith("}") and re.search(r"[_^]", base) else base or "{}"
    return grouped + f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)


def _fenced(opening: str, inside: str, closing: str) -> str:
    if r"\begin" in inside or r"\frac" in inside:
        return rf"\left{_symbols(opening) or '.'}{inside}\right{_symbols(closing) or '.'}"
    return _symbols(opening) + inside + _symbols(closing)


def _matrix(rows: list[str], environment: str = "matrix") -> str:
    return rf"\begin{{{environment}}}" + r" \\ ".join(rows) + rf"\end{{{environment}}}"


def _fraction(parts: _Parts) -> str:
    if parts.setting("type", "bar") == "noBar":
        return _matrix([parts["num"], parts["den"]])
    return rf"\frac{{{parts['num']}}}{{{parts['den']}}}"


def _accented(parts: _Parts, default: str) -> str:
    mark = parts.setting("chr", default)
    command = _ACCENTS.get(mark) or f"overset{{{_symbols(mark)}}}"
    return rf"\{command}{{{parts['e']}}}"


def _root(parts: _Parts) -> str:
    degree = parts["deg"]
    return rf"\sqrt{f'[{degree}]' * bool(degree)}{{{parts['e']}}}"


_OMML: dict[str, Callable[[_Parts], str]] = {
    "f": _fraction,
    "rad": _root,
    **dict.fromkeys(("sSub", "sSup", "sSubSup"), lambda p: _scripts(p["e"], p["sub"], p["sup"])),
    "sPre": lambda p: _scripts("", p["sub"], p["sup"]) + p["e"],
    "limLow": lambda p: _scripts(p["e"], p["lim"], ""),
    "limUpp": lambda p: rf"\overset{{{p['lim']}}}{{{p['e']}}}",
    "nary": lambda p: f"{_scripts(_symbols(p.setting('chr', '∫')), p['sub'], p['sup'])} {p['e']}",
    "func": lambda p: f"{p['fName']} {p['e']}",
    "d": lambda p: _fenced(
        p.setting("begChr", "("),
        _symbols(p.setting("sepChr", "|")).join(p.each("e")),
        p.setting("endChr", ")"),
    ),
    "acc": lambda p: _accented(p, "\u0302"),
    "groupChr": lambda p: _accented(p, "⏟"),
    "bar": lambda p: rf"\{'over' if p.setting('pos', 'bot') == 'top' else 'under'}line{{{p['e']}}}",
    "m": lambda p: _matrix(p.each("mr")),
    "mr": lambda p: " & ".join(p.each("e")),
    "eqArr": lambda p: _matrix(p.each("e"), "aligned"),
}
