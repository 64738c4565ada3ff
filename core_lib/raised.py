"""Raised and lowered text in plain characters, so that 10⁸ is never read as 108."""

import re
from typing import Literal

Shift = Literal["raised", "lowered"]

_GLYPHS = {
    "raised": dict(
        zip(
            "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
            strict=True,
        )
    ),
    "lowered": dict(
        zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
}
_SIGNS = {"raised": "^", "lowered": "_"}
_STANDS_HIGH = set("®™©°′″'’*†‡")
_ORDINAL = re.compile(r"(1\^st|2\^nd|3\^rd|\^th)$")


def shifted(text: str, shift: Shift, after: str = "") -> str:
    """In Unicode's own raised or lowered characters if it has them all, else as ^(text) or _(text).

    `after` is the text before it. An ordinal stays as it is typed, so that "March 3rd" is still a date.
    """
    core, glyphs = text.strip(), _GLYPHS[shift]
    if set(core) <= _STANDS_HIGH or _ORDINAL.search(f"{after[-1:]}^{core}"):
        return text
    if set(core) <= glyphs.keys():
        return text.replace(core, "".join(glyphs[character] for character in core))
    return text.replace(core, f"{_SIGNS[shift]}({core})")
