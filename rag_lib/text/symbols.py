"""One spelling for a symbol, so that "delta", "δ" and `\\delta` find each other, as do "a_0" and "a₀"."""

import re
import unicodedata

_GREEK = re.compile("[Α-Ωα-ω]")
_NAMES = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in map(chr, range(ord("α"), ord("ω") + 1))
}
_CAPITAL_COMMAND = re.compile(
    r"\\(?=(?:Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega)(?![a-z]))"
)
_VARIANT_COMMAND = re.compile(r"\\var(?=epsilon|theta|phi|rho|pi|sigma)")
_LAYOUT_COMMAND = re.compile(
    r"\\(?:math[a-z]{2,4}|text[a-z]{0,2}|[dt]?frac|left|right|begin|end|q?quad|[lc]?dots?)\b"
)
_SUBSCRIPT = re.compile(r"(?<![^\W_])([A-Za-z])(?:_[{(]?| sub )([^\W_]{1,3})\b")


def spelt_out(text: str) -> str:
    if not text.isascii():
        text = _GREEK.sub(_name, unicodedata.normalize("NFKC", text.replace("∆", "Δ")))
    if "\\" in text:
        text = _LAYOUT_COMMAND.sub(" ", _VARIANT_COMMAND.sub(" ", _CAPITAL_COMMAND.sub(" capital ", text)))
    return _SUBSCRIPT.sub(r"\1\2", text) if "_" in text or " sub " in text else text


def is_symbol(word: str) -> bool:
    """Of a word that has been spelt out: a Greek letter's name, or a letter with perhaps a subscript."""
    return word in _NAMES.values() or (len(word) <= 2 and word[0].isalpha())


def _name(letter: re.Match[str]) -> str:
    name = _NAMES.get(letter[0].lower(), "")
    return f" capital {name} " if letter[0].isupper() else f" {name} "
