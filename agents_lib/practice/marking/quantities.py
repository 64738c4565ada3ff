"""Numbers with units. Pint knows the units; it is given only names, never the student's text to parse."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import pi
from typing import Any

from agents_lib.practice.marking.evaluate import Point, UndefinedError
from agents_lib.practice.marking.parser import parse
from agents_lib.practice.marking.rounding import Measured, compare_values, measure
from agents_lib.practice.marking.tree import Apply, Expression, variables
from agents_lib.practice.marking.verdict import Mark, UnreadableError, correct, incorrect, unsure

MAX_DECIBELS = 1000
_NAME = r"(?:°?[A-Za-zμΩÅ]+|[°%$€£¥])"
_POWER = r"(?:\^[({]?(-?[1-9])[)}]?|(-?[1-9]))?"
_FACTOR = re.compile(rf"(/?) ?\(?({_NAME}){_POWER}")
_UNIT = re.compile(rf"/?{_NAME}{_POWER}(?:(?: ?[*/] ?\(?|[ .]|(?=°)){_NAME}{_POWER}){{0,4}}\)?")
_LETTER_UNITS = frozenset("msghlLAVvWJNKFHCTMΩÅ")  # Any other single letter is a variable.
_CURRENCIES = {
    "$": "dollar", "usd": "dollar", "€": "euro", "eur": "euro", "£": "sterling", "gbp": "sterling",
    "¥": "yen", "jpy": "yen",
}  # fmt: skip
# What people type, in any letter case, for a name that Pint would miss or mistake.
_SPELLINGS = _CURRENCIES | {
    "%": "percent", "°": "degree", "°c": "degC", "°f": "degF", "°k": "kelvin", "hrs": "hour", "v": "volt",
    "mins": "minute", "secs": "second", "db": "decibel", "hz": "Hz", "khz": "kHz", "mhz": "MHz", "ghz": "GHz",
    "kg": "kg", "kgs": "kg", "km": "km", "kj": "kJ", "kw": "kW", "kv": "kV", "kpa": "kPa", "pct": "percent",
}  # fmt: skip
# Units that a student may have had in mind when they wrote a bare number.
_EVERYDAY = (
    "minute", "hour", "day", "week", "month", "year", "cm", "inch", "foot", "mile", "km/hour", "liter",
    "degree", "percent", "degC", "degF", "atm", "bar", "eV", "calorie", "pound", "byte", "turn/s",
)  # fmt: skip
# Capitals, binary prefixes and national customs give these more than one meaning.
_CONTESTED = re.compile(r"byte|gallon|pint|\bton\b|calorie|pound|month|year")
_MISSING_UNIT = unsure("The number may be right, but it needs a unit.")


@dataclass(frozen=True)
class Quantity:
    amount: Measured
    unit: str  # As written; empty for a bare number.


def read_quantity(text: str) -> Quantity | None:
    """A constant, and the unit after it if it has one."""
    if money := re.fullmatch(r"(-?)([$€£¥]) ?(.+?) ?(k|m|bn?)?", text, re.I):
        scale = {"k": "e3", "m": "e6", "b": "e9", "": ""}[(money[4] or "")[:1].lower()]
        text = f"{money[1]}{money[3]}{scale} {money[2]}"
    text = re.sub(r"(?:° ?|\bdeg(?:rees?)? )([CF])(?:elsius|ahrenheit)?\b", r"°\1", text, flags=re.I)
    text = re.sub(r"\b(?:square|(cubic)) (\w+)", lambda unit: f"{unit[2]}^{3 if unit[1] else 2}", text)
    text = text.replace("per cent", "%").replace(" per ", "/").replace("μ ", "μ")
    text = re.sub(r"(?<=[\d ])(k?N|m(?=s\^?[({]?-))([ms])\b", r"\1 \2", text)  # Nm and ms^-1 are products.
    with suppress(UnreadableError, UndefinedError):
        if ("∠" in text or not text.endswith(("%", "°"))) and not variables(parse(text)):
            return Quantity(measure(parse(text), Point()), "")
    for boundary in list(re.finditer(r"(?<=[\d)}π ])(?=[^\d\s.])", text))[-8:]:
        amount, unit = text[: boundary.start()].strip(), text[boundary.start() :]
        with suppress(UnreadableError, UndefinedError):
            if _UNIT.fullmatch(unit) and _is_amount(parse(amount)) and _resolve(unit) is not None:
                return Quantity(measure(parse(amount), Point()), unit)
    return None


def unit_named(text: str) -> Any:
    """The unit that the text names, if it names one."""
    return _resolve(text) if _UNIT.fullmatch(text) else None


def _is_amount(expression: Expression) -> bool:
    """The `3 - 2` of `3 - 2s` is not, since the s belongs to the 2 alone."""
    is_sum = isinstance(expression, Apply) and expression.name in ("+", "-")
    return not (is_sum or variables(expression))


def mark_quantity(key: Quantity, answer: Quantity) -> Mark:
    if key.unit == "%" and answer.unit == "pc":  # No parsec.
        answer = replace(answer, unit="%")
    if key.unit == answer.unit:
        in_percent = key.unit == "%"
        return compare_values(
            *(each.amount.converted(0.01) if in_percent else each.amount for each in (key, answer))
        )
    if not (key.unit and answer.unit):
        return _with_one_unit(key, answer)
    mark = _converted(key.amount, _resolve(key.unit), answer.amount, _resolve(answer.unit))
    if mark.is_incorrect and _may_mean_otherwise(key, answer):
        return unsure("The unit can be read in more than one way. Use the one in the question.")
    return mark


def _with_one_unit(key: Quantity, answer: Quantity) -> Mark:
    written = key if key.unit else answer
    unit, as_written = _resolve(written.unit), compare_values(key.amount, answer.amount)
    if str(unit) in _CURRENCIES.values() and not as_written.is_incorrect:
        return as_written
    base = (1 * unit).to_base_units()

    def compared_in(other: Any) -> Mark:
        key_unit, answer_unit = (unit, other) if key.unit else (other, unit)
        return _converted(key.amount, key_unit, answer.amount, answer_unit)

    if str(unit) in ("percent", "degree", "radian"):  # These are pure numbers: 50% is a half.
        pure = compared_in(base.units)
        return (
            _MISSING_UNIT
            if pure.is_incorrect and not as_written.is_incorrect and key.amount.value >= 1
            else pure
        )
    scaled = [compare_values(key.amount.converted(1000.0**power), answer.amount) for power in range(-4, 5)]
    others = [compared_in(other) for other in (base.units, *map(_registry().Unit, _EVERYDAY))]
    if str(unit) == "decibel":  # A bare number may be the ratio itself.
        level, ratio = (key.amount, answer.amount) if key.unit else (answer.amount, key.amount)
        if abs(level.value) < MAX_DECIBELS:
            others += [compare_values(Measured(10 ** (level.value / per)), ratio) for per in (10, 20)]
    if not any(mark.is_correct for mark in scaled + others) and as_written.is_incorrect:
        return incorrect()
    return (
        _MISSING_UNIT
        if key.unit
        else unsure("The number may be right, but the key has no unit to check yours by.")
    )


def _converted(key: Measured, key_unit: Any, answer: Measured, answer_unit: Any) -> Mark:
    if key_unit == answer_unit:
        return compare_values(key, answer)
    if "decibel" in f"{key_unit} {answer_unit}":
        return unsure("Decibels may measure power or amplitude. Use the unit in the question.")
    if key_unit.dimensionality != answer_unit.dimensionality:
        return incorrect("The unit measures a different kind of quantity.")
    quantity = _registry().Quantity
    zero, one = (quantity(x, answer_unit).to(key_unit).magnitude for x in (0.0, 1.0))
    factor = (one - zero) * (2 * pi) ** _turns(answer_unit, key_unit)
    mark = compare_values(key, replace(answer.converted(factor, zero), whole=False))
    if mark.is_incorrect and compare_values(key, answer).is_correct:
        return incorrect("Check the unit.")
    return correct("It matches the key, in another unit.") if mark == correct() else mark


def _turns(source: Any, target: Any) -> int:
    """Pint takes 1 Hz for 1 rad/s. A cycle is 2π radians, so count the factors of 2π that it leaves out."""
    source_angle, target_angle = (
        "radian" in str((1 * each).to_root_units().units) for each in (source, target)
    )
    return ("hertz" in str(source) and target_angle) - ("hertz" in str(target) and source_angle)


def _may_mean_otherwise(key: Quantity, answer: Quantity) -> bool:
    units = f"{_resolve(key.unit)} {_resolve(answer.unit)}"
    same_number = compare_values(key.amount, answer.amount).is_correct
    bare_temperature = "degree_" in units and bool({key.unit, answer.unit} & {"C", "F", "°", "degrees"})
    lazy_capitals = answer.unit == key.unit.lower() and not re.match("[MP].", key.unit)
    contested = bool(_CONTESTED.search(units)) and _resolve(key.unit) != _resolve(answer.unit)
    return (contested and not same_number) or (same_number and (bare_temperature or lazy_capitals))


def _resolve(text: str) -> Any:
    """The Pint unit, or None. Everything after a slash divides, as in J/kg K."""
    factors, sign = [], 1
    for slash, name, raised, appended in _FACTOR.findall(text):
        sign = -1 if slash else sign
        factors.append((_named(name), sign * int(raised or appended or 1)))
    if any(unit is None for unit, _ in factors):
        return None
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]
    # Within a compound, °C is a step of one kelvin; a logarithmic unit cannot be in one.
    return _unit(
        " * ".join(f"({unit})**{power}" for unit, power in factors).replace("degree_", "delta_degree_")
    )


def _named(name: str) -> Any:
    if (len(name) == 1 and name.isalpha() and name not in _LETTER_UNITS) or name == "pi":
        return None
    if name.lower() in _SPELLINGS and name != "mHz":
        return _unit(_SPELLINGS[name.lower()])
    return _unit(name) or _unit(name.lower())


@lru_cache(maxsize=512)
def _unit(name: str) -> Any:
    from pint import PintError

    with suppress(PintError, ValueError):
        unit = _registry().Unit(name)
        (1.0 * unit).to_base_units()  # Pint parses some units that it cannot convert.
        return unit if str(unit) else None
    return None


@cache
def _registry() -> Any:
    import pint  # It takes half a second to load its units.

    registry: Any = pint.UnitRegistry(autoconvert_offset_to_baseunit=True)
    for currency in set(_CURRENCIES.values()):
        registry.define(f"{currency} = [{currency}]")
    registry.define("cent = dollar / 100")
    return registry
