"""Raised and lowered text in plain characters, so that 10⁸ is never read as 108."""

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


def shifted(text: str, shift: Shift) -> str:
    """In Unicode's own raised or lowered characters if it has them all, else as ^(text) or _(text)."""
    core, glyphs = text.strip(), _GLYPHS[shift]
    if set(core) <= _STANDS_HIGH:
        return text
    if set(core) <= glyphs.keys():
        return text.replace(core, "".join(glyphs[character] for character in core))
    return text.replace(core, f"{_SIGNS[shift]}({core})")
