"""Whether LaTeX from elsewhere would print the symbols that the page has."""

import re
import unicodedata
from collections.abc import Iterator

from rag_lib.formulas.symbols import ACCENTS, COMMANDS, FUNCTIONS, LARGE_OPERATORS, RELATIONS, pairs

MAX_CHARACTERS = 4000
MAX_DEPTH = 30

_TOKEN = re.compile(r"\\begin\s*\{array\}\s*\{[lcr|\s]*\}|\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
_ENVIRONMENT = re.compile(
    r"\\(begin|end)\s*\{(cases|[pbBvV]?matrix|array|aligned|gathered|split)\}.*", re.DOTALL
)
_PRINTS = {name: character for character, name in COMMANDS.items()}
_PRINTS |= {name: name for name in (*FUNCTIONS, "arg", "det", "dim", "gcd", "Pr", "cot", "sec", "csc")}
_PRINTS |= pairs("""
    le ≤ ge ≥ ne ≠ leqslant ≤ geqslant ≥ rightarrow → gets ← implies ⟹ iff ⟺ varnothing ∅ land ∧ lor ∨ lt < gt >
    sqrt √ bmod mod
""")
# These change how symbols look or where they stand. Any other command may be the author's own, or hide text.
_SHAPES = re.compile(
    r"[dt]?frac|over|binom|left|right|[bB]igg?[lrm]?|q?quad|text(rm|it|bf)?|math(rm|it|bf|bb|cal|frak|sf)|mbox"
    r"|boldsymbol|operatorname|(over|under)(line|brace|set)|wide(hat|tilde)|(no)?limits|(display|text)style"
    r"|[lr]?[vV]ert|mid|dots|prime|ast|colon|substack|" + "|".join(ACCENTS.values())
)
_TELLING = RELATIONS | LARGE_OPERATORS | set("+-±∓×∞∂∇√∪∩∀∃∅∉\ufffd")
_DECIMAL_POINT = re.compile(r"(?<!\.)\.(?=\d)")


def symbols(text: str) -> str:
    """The letters, digits and operators of extracted text, whatever their height and spacing."""
    plain = "".join(c if c in _TELLING else unicodedata.normalize("NFKD", c) for c in text)
    plain = _DECIMAL_POINT.sub("\0", plain.replace("−", "-").replace("∆", "Δ"))
    return "".join(c for c in plain if c.isalnum() or c in _TELLING or c == "\0").replace("\0", ".")


def symbols_of_latex(tex: str) -> str | None:
    """In the order in which TeX draws them. None if it cannot be told what `tex` prints."""
    try:
        if len(tex) <= MAX_CHARACTERS and _is_paired(tex):
            tokens = iter([*_TOKEN.findall(tex), "}"])
            printed = _group(tokens, 0)
            return None if next(tokens, None) else symbols(printed)
    except ValueError:
        pass
    return None


def in_order(printed: str) -> str:
    """Without sums, integrals and roots, which may be drawn before, between or after their limits."""
    return printed.translate(dict.fromkeys(map(ord, {*LARGE_OPERATORS, "√"})))


def agree(one: str, other: str) -> bool:
    return in_order(one) == in_order(other) and sorted(one) == sorted(other)


def prints(tex: str, text: str) -> bool:
    printed = symbols_of_latex(tex)
    return bool(printed and agree(printed, symbols(text)))


def _is_paired(tex: str) -> bool:
    """Or else it cannot be rendered."""
    names = re.findall(r"\\([A-Za-z]+)", tex)
    return names.count("left") == names.count("right") and names.count("begin") == names.count("end")


def _group(tokens: Iterator[str], depth: int) -> str:
    text = lowered = ""
    for token in tokens:
        if token == "^":
            text += _one(next(tokens, "}"), tokens, depth)
            continue
        text, lowered = text + lowered, ""
        if token == "}":
            return text
        if token == "_":
            lowered = _one(next(tokens, "}"), tokens, depth)
        else:
            text += _one(token, tokens, depth)
    raise ValueError("a brace is not closed")


def _one(token: str, tokens: Iterator[str], depth: int) -> str:
    if token in "}%$#" or depth > MAX_DEPTH:
        raise ValueError(f"{token} is out of place")
    if token == "{":
        return _group(tokens, depth + 1)
    name = token.removeprefix("\\")
    if name == token or not name[:1].isalpha():
        return name[:1]
    if name in _PRINTS:
        return _PRINTS[name]
    if _SHAPES.fullmatch(name) or _ENVIRONMENT.fullmatch(token):
        return ""
    raise ValueError(f"{token} is not known")
