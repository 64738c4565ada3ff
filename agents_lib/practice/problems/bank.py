"""The instructor's bank: problems in TOML, whose `<<formulas>>` are worked out for each choice of values."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from random import Random
from string import ascii_uppercase
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from agents_lib.practice.marking.formulas import holds, is_variable, worked_out
from core_lib.decoding import UnknownEncodingError, decode_text

MAX_VARIANTS = 10_000
_FORMULA = re.compile(r"<<(.+?)>>")

Values = Mapping[str, str]


class Written(BaseModel):
    """A problem in words, with nothing left to fill in."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1)
    key: str = ""
    also: list[str] = []  # Other keys that are right.
    options: list[str] = Field(default=[], max_length=8)
    hints: list[str] = []
    solution: str = ""


class Template(Written):
    id: str = Field(pattern=r"^[\w.-]+$")
    key: str = Field(min_length=1)
    topic: str = ""
    lecture: int | None = None
    difficulty: int = Field(default=2, ge=1, le=3)
    marks: int | None = Field(default=None, ge=1, le=100)
    vary: dict[str, list[str]] = {}
    require: list[str] = []

    @model_validator(mode="after")
    def _can_be_set(self) -> Self:
        if bad := [name for name in self.vary if not is_variable(name)]:
            raise ValueError(
                f"{bad[0]!r} cannot be varied: use one letter other than e, i and j, or one like a1"
            )
        if prod(map(len, self.vary.values())) > MAX_VARIANTS:
            raise ValueError(f"it has more than {MAX_VARIANTS} variants: vary fewer values")
        if (values := next(self.variants(), None)) is None:
            raise ValueError("no choice of the values in `vary` meets `require`")
        self.filled(values)
        return self

    def variants(self, seed: str = "") -> Iterator[Values]:
        """Every choice of values that meets `require`, in an order that the seed fixes."""
        choices = list(product(*self.vary.values()))
        Random(seed).shuffle(choices)
        every = (dict(zip(self.vary, choice, strict=True)) for choice in choices)
        return (values for values in every if all(holds(condition, values) for condition in self.require))

    def filled(self, values: Values) -> Written:
        def fill(text: str, *, exactly: bool = False) -> str:
            return _FORMULA.sub(lambda formula: worked_out(formula[1], values, exactly=exactly), text)

        options = [fill(option) for option in self.options]
        key = fill(self.key, exactly=not options)
        if options and key not in options and key not in list(ascii_uppercase[: len(options)]):
            raise ValueError("its key is neither an option's letter nor an option's text")
        return Written(
            question=fill(self.question),
            key=key,
            also=[fill(each, exactly=not options) for each in self.also],
            options=options,
            hints=[fill(hint) for hint in self.hints],
            solution=fill(self.solution or ("" if options else f"The answer is {self.key}.")),
        )


@dataclass
class Bank:
    """A faulty problem is left out and costs no other."""

    templates: list[Template] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # Sound questions that the marker cannot judge.


def read_bank(data: bytes) -> Bank:
    try:
        # TOML allows neither an old Mac's line ends nor the no-break spaces of pasted text.
        text = re.sub(r"\r\n?", "\n", decode_text(data, "It")).replace("\xa0", " ")
        entries = tomllib.loads(text).get("problem")
    except UnknownEncodingError as error:
        return Bank(faults=[str(error)])
    except tomllib.TOMLDecodeError as error:
        return Bank(faults=[f"It is not valid TOML: {error}. Put text with backslashes in single quotes."])
    if not isinstance(entries, list):
        return Bank(faults=["It has no problems. Begin each with a line [[problem]]."])
    bank = Bank()
    for place, entry in enumerate(entries, 1):
        try:
            bank.templates.append(Template.model_validate(entry))
        except ValidationError as error:
            bank.faults.append(_fault(place, entry, error))
    for repeated in (id for id, uses in Counter(each.id for each in bank.templates).items() if uses > 1):
        bank.faults.append(f"The id {repeated!r} is used more than once. Give each problem its own.")
        bank.templates = [each for each in bank.templates if each.id != repeated]
    return bank


def every_fault(bank: Bank) -> Iterator[str]:
    """Reading a bank tries one variant of each problem. This tries them all."""
    yield from bank.faults
    for template in bank.templates:
        try:
            for values in template.variants():
                template.filled(values)
        except ValueError as error:
            yield f"Problem {template.id!r}: {error}."


def _fault(place: int, entry: Any, error: ValidationError) -> str:
    first = error.errors()[0]
    name = repr(entry["id"]) if isinstance(entry, dict) and "id" in entry else place
    where = "".join(f"`{step}`: " for step in first["loc"][:1])
    return f"Problem {name}: {where}{first['msg'].removeprefix('Value error, ')}."
