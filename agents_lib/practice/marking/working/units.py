"""The units within a calculation, such as `100 km / 2 h`."""

import re

from agents_lib.practice.marking.quantities import unit_named

_AMOUNT = re.compile(
    r"((?<![\w.^])\d[\d.]*(?:e-?\d+|\^-?\d+)?)( ?)([A-Za-zμΩ]+(?:/[A-Za-z]+)?(?:\^-?\d)?)(?![\w(\[])"
)
_JOINED = re.compile(r"[kMG]?[hH]z|dB|[kcm]m|kg|ms|km/h|m/s(?:\^2)?|k[JWΩ]|m[AVWL]|min")
_ALSO_WORDS = ("in", "as", "at", "am", "a", "are", "has", "mod", "pi")


def is_unit_after(before: str, token: str) -> bool:
    return before[-1:].isdigit() and token not in _ALSO_WORDS and unit_named(token) is not None


def without_units(side: str, letters: set[str]) -> tuple[str, str, list[str]]:
    """The side with its units left out; with each amount in base units; and the units.

    `letters` are the working's variables, so that `2 m` is no length where there is an m.
    """
    units: list[str] = []

    def is_unit(found: re.Match[str]) -> bool:
        amount, space, unit = found.groups()
        return unit not in letters and bool(space or _JOINED.fullmatch(unit)) and is_unit_after(amount, unit)

    def bare(found: re.Match[str]) -> str:
        if not is_unit(found):
            return found[0]
        units.append(found[3])
        return found[1]

    def in_base_units(found: re.Match[str]) -> str:
        if not is_unit(found):
            return found[0]
        size = f"{(1.0 * unit_named(found[3])).to_base_units().magnitude:.15g}"
        return f"({found[1]}*{size})"

    return _AMOUNT.sub(bare, side), _AMOUNT.sub(in_base_units, side), units
