"""Goes through a working's statements in order, and gives each step its mark."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agents_lib.practice.marking.brackets import is_too_deep
from agents_lib.practice.marking.evaluate import Point
from agents_lib.practice.marking.notation import GREEK
from agents_lib.practice.marking.parser import USUAL, Reading, has_words
from agents_lib.practice.marking.tree import Symbol, apply, variables
from agents_lib.practice.marking.verdict import Mark, UnreadableError, Verdict, incorrect, unsure, worst
from agents_lib.practice.marking.working import inequalities
from agents_lib.practice.marking.working.equality import FOLLOWS, always_equal, equal_at, is_number
from agents_lib.practice.marking.working.equations import Equation, Givens
from agents_lib.practice.marking.working.inequalities import Range
from agents_lib.practice.marking.working.sides import Names, Side
from agents_lib.practice.marking.working.spoken import ABOUT, for_display
from agents_lib.practice.marking.working.statements import Statement, statements

MAX_LENGTH = 4000
MAX_STEPS = 40
_IN_WORDS = unsure("It is a claim about the subject, which algebra cannot judge.")
_NOTHING_BEFORE = unsure("I have nothing to check it against.")
_LOOSE = unsure("Its sides differ as written, but the words around it may change what it says.")
_RUN_ON = unsure("The equals sign joins unequal things: the next operation belongs on a new line.")
_NO_IDENTITY = incorrect("Its two sides are not equal for every value.")
_LOSES = "It is one solution, but the line before allows another."
_OTHER_ARITHMETIC = re.compile(
    r"\b(?:mod|modulo|binary|hex\w*|octal|base[ -]?\d+|boolean|xor|gf|integer division|remainder|python|java|"
    r"contradiction|no solutions?|impossible|convol\w+|round(?:ed|ing))\b",
    re.I,
)
_PLAIN_NUMBER = re.compile(r"-?[\d.,]+(?:%| [A-Za-z]\S*)?")
_EVENT_OR_PAYOFF = re.compile(r"P\(.*[|∩∪].*\)|\w+\([A-Z], ?[A-Z]\)")
_SOLVING = re.compile(r"\b(?:solv\w+|equation|roots?|find)\b", re.I)
_CHOOSING = re.compile(
    r"\b(?:reject\w*|discard\w*|positive|negative|must|can'?t|cannot|since|because|only|try|works)\b|> ?0",
    re.I,
)
_ASKING = re.compile(r"\b(?:right|correct|wrong|ok|okay|check|mistake|sure|thanks?)\b", re.I)
_OTHER_READINGS = {
    Reading(degrees=True): "sin|cos|tan",
    Reading(log_base="10"): "log",
    Reading(log_base="2"): "log",
    Reading(tight=True): r"/ ?[\w.]+ ?[A-Za-zα-ω(]|\^-?\d+[/a-z]|sqrt ?\w\w",
    Reading(swap_calls=True): r"(?<![A-Za-z])[A-Za-zα-ω]\(|delta ?\(",
    Reading(ignore_case=True): r"\b[A-Z] ?=",
}


@dataclass(frozen=True)
class Step:
    """`text` is the student's own. With no `mark`, it is taken as given."""

    text: str
    mark: Mark | None = None


@dataclass(frozen=True)
class Checked:
    """The steps up to the first that does not follow."""

    steps: tuple[Step, ...]

    @property
    def verdict(self) -> Verdict:
        marks = [step.mark for step in self.steps if step.mark]
        return worst(marks).verdict if marks else "unsure"

    def marked(self, verdict: Verdict | None) -> list[Step]:
        return [step for step in self.steps if (step.mark and step.mark.verdict) == verdict]


def check_working(message: str) -> Checked:
    if len(message) > MAX_LENGTH:
        too_long = unsure(f"It is longer than the {MAX_LENGTH:,} characters that I can check.")
        return Checked((Step(f"{message[:40]}…", too_long),))
    if is_too_deep(message):
        return Checked((Step(f"{message[:40]}…", unsure("Its brackets are nested too deeply.")),))
    found = statements(message)
    checked = _Checker(message, found, USUAL).checked()
    for reading, cue in _OTHER_READINGS.items():  # The student knows what they meant.
        if checked.verdict != "correct" and re.search(cue, message):
            other = _Checker(message, found, reading).checked()
            checked = max(checked, other, key=lambda each: len(each.marked("correct")))
    return checked


@dataclass
class _Checker:
    message: str
    found: list[Statement]
    reading: Reading
    steps: list[Step] = field(default_factory=list)
    givens: Givens = field(default_factory=Givens)
    equations: dict[int, Equation] = field(default_factory=dict)  # By the place of their step.
    ranges: list[tuple[int, Range]] = field(default_factory=list)
    results: list[Side] = field(default_factory=list)

    def __post_init__(self) -> None:
        alone = (GREEK.get(each.sides[0], each.sides[0]) for each in self.found if each.signs)
        own_units = re.findall(r"\b([A-Za-z]) ?= ?[\d.]+ \1\b", self.message)  # As in V = 12 V.
        self.names = Names(self.reading, {side for side in alone if len(side) == 1} - set(own_units))

    def checked(self) -> Checked:
        last = max((place for place, each in enumerate(self.found) if each.signs), default=-1)
        for place, statement in enumerate(self.found):
            if sum(bool(step.mark) for step in self.steps) >= MAX_STEPS or place > 3 * MAX_STEPS:
                self.steps.append(
                    Step(f"{statement.text} …", unsure("There are more steps than I check at once."))
                )
                break
            if not statement.signs:
                self._prose(statement, is_conclusion=place > last)
            elif statement.is_inequality:
                self._inequality(self.found[place - 1], statement, self.found[place + 1 :])
            else:
                self._chain(statement, is_last=place == last)
            if any(step.mark and step.mark.is_incorrect for step in self.steps):
                break
        else:
            self._settle_solutions()
        self._settle_givens()
        wrong = next(
            (n for n, step in enumerate(self.steps) if step.mark and step.mark.is_incorrect), MAX_LENGTH
        )
        return Checked(
            tuple(
                dict.fromkeys(replace(each, text=for_display(each.text)) for each in self.steps[: wrong + 1])
            )
        )

    def _prose(self, statement: Statement, is_conclusion: bool) -> None:
        has_number = bool(re.search(r"\d", statement.text))
        if not is_conclusion:
            self.steps += [Step(statement.text)] * (has_number and not self.results)
        elif (has_number or statement.link == "so") and not _ASKING.search(statement.text):
            numbers = re.findall(r"-?\d[\d./]*\d|-?\d", statement.text)
            restates = len(numbers) == 1 and self._is_result(numbers[0])
            self.steps += [] if restates else [Step(statement.text, _IN_WORDS)]

    def _is_result(self, text: str) -> bool:
        with suppress(UnreadableError):
            side = self.names.read(text)
            known = (each for each in self.results if not (each.variables or side.variables))
            return any(equal_at(each, side, Point(), False).is_correct for each in known)
        return False

    def _chain(self, statement: Statement, is_last: bool) -> None:
        sides, signs = statement.sides, statement.signs
        name = statement.named or (sides[0] if _is_name(sides[0]) else "")
        if name or not sides[0]:
            if len(sides) == 2:
                is_claim = (is_last or statement.link == "so") and not self._is_result(sides[1])
                self.steps.append(Step(statement.text, _IN_WORDS if is_claim else None))
            else:
                self.steps.append(Step(f"{name} {signs[0]} {sides[1]}".strip()))
            if len(name) > 1 and sides[-1]:
                self.names.texts[name.split()[-1] if name[-1].isalpha() else name] = sides[-1]
        first = 1 if name or not sides[0] else 0
        with suppress(UnreadableError):
            if not first and self.names.define(*sides[:2]):
                is_claim = len(sides) == 2 and (is_last or statement.link == "so")
                self.steps.append(Step(f"{sides[0]} = {sides[1]}", _NOTHING_BEFORE if is_claim else None))
                first = 1
        for place, (left, right) in list(enumerate(pairwise(sides)))[first : MAX_STEPS + 1]:
            text = statement.text if len(sides) == 2 else f"{left} {signs[place]} {right}"
            try:
                mark = self._link(statement, place, is_last)
            except UnreadableError as error:
                mark = unsure(str(error))
            self.steps.append(Step(text, self._allowing_for_words(mark, statement)))
            if mark and mark.is_incorrect:
                return
        if len(sides) > MAX_STEPS + 2:
            self.steps.append(Step(f"… {sides[-1]}", unsure("There are more steps than I check at once.")))

    def _allowing_for_words(self, mark: Mark | None, statement: Statement) -> Mark | None:
        is_loose = statement.loose or _OTHER_ARITHMETIC.search(self.message)
        return _LOOSE if mark and mark.is_incorrect and is_loose else mark

    def _link(self, statement: Statement, place: int, is_last: bool) -> Mark | None:
        texts, sign = statement.sides[place : place + 2], statement.signs[place]
        left, right = map(self.names.read, texts)
        self.results.append(right)
        if sign not in ("=", ABOUT):
            return (
                self._known_range(Range((((apply("-", left.entries[0], right.entries[0]), sign),),)))
                or _NOTHING_BEFORE
            )
        mark = always_equal(left, right, sign == ABOUT)
        if not (left.variables or right.variables):
            if place == 0 and is_number(left) and is_number(right) and not (left.units and right.units):
                return mark if mark.is_correct else _NOTHING_BEFORE
            return (
                _RUN_ON
                if mark.is_incorrect and statement.sides[place + 2 :] and self._runs_on(left, texts[1])
                else mark
            )
        if (
            mark.is_correct
            and {"A", "B"} <= left.variables <= set("ABCD")
            and re.search(r"[AB)]\*?[AB(^]", "".join(texts))
        ):
            return unsure("It holds for numbers, but may not for matrices.")
        if mark.is_correct or left.integrated_over or len(left.entries + right.entries) > 2:
            return _NOTHING_BEFORE if mark.is_incorrect and _is_unknown(left, right) else mark
        is_known = left.numerical and left.variables and not any("(" in name for name in left.variables)
        if (
            is_known
            and right.variables <= left.variables
            and (right.variables or (is_last and texts[1] != "0"))
        ):
            return mark  # A derivative is being worked out, and not solved for.
        equation = Equation(
            left,
            right,
            sign == ABOUT,
            statement.sides[-1] * bool(_PLAIN_NUMBER.fullmatch(statement.sides[-1])),
        )
        inferred = statement.link == "so" and not place
        is_alternative = statement.link == "or" and not place and not self.givens.derived
        judged = None if is_alternative else self.givens.judge(equation, inferred)
        if judged is None:
            is_chain = (
                len(statement.sides) > 2 and is_last and bool(self.names.read(statement.sides[-1]).variables)
            )
            if is_chain and mark.is_incorrect and self._reads_as_identity(equation):
                return _NO_IDENTITY
            self.givens.take(equation, is_alternative)
            # A formula that is then worked out, as in v = u + at = 0 + 9.8 * 2 = 19.6, is the setting up.
            is_setup = (_is_letter(left) or not right.variables or "(" in texts[0][1:2]) and place + 2 < len(
                statement.sides
            )
            is_differentiated = re.search(rf"d{re.escape(texts[0])}/d|\b{re.escape(texts[0])}'", self.message)
            equation.is_used = (
                is_setup
                or bool(is_differentiated)
                or ((equation.is_solved or texts[0].isalpha()) and not (is_last or inferred))
            )
            if not mark.is_incorrect:
                return mark
        self.equations[len(self.steps)] = equation
        return judged

    def _runs_on(self, left: Side, right: str) -> bool:
        """As in `3 + 4 = 7 * 2 = 14`."""
        start = re.fullmatch(r"(-?[\d.]+) ?[-+*/] ?[\d.]+", right)
        return start is not None and equal_at(left, self.names.read(start[1]), Point(), False).is_correct

    def _inequality(self, earlier: Statement, statement: Statement, later: list[Statement]) -> None:
        try:
            sides = [self.names.read(side).entries[0] for side in statement.sides]
        except UnreadableError as error:
            self.steps.append(Step(statement.text, unsure(str(error)) if statement.sides[0] else _IN_WORDS))
            return
        clause = tuple(
            (apply("-", *pair), sign) for pair, sign in zip(pairwise(sides), statement.signs, strict=True)
        )
        claim, text = Range((clause,)), statement.text
        if mark := self._known_range(claim):
            self.steps.append(Step(text, self._allowing_for_words(mark, statement)))
            return
        alike = [each for each in self.ranges if variables(*each[1].margins) == variables(*claim.margins)]
        if alike and alike[-1][0] == len(self.steps) - 1 and _is_one_range(earlier, statement):
            self.ranges.pop()
            begun = alike.pop()[1].clauses
            claim = Range((*begun, clause) if statement.link == "or" else (*begun[:-1], begun[-1] + clause))
            text = f"{self.steps.pop().text} {statement.link} {text}"
        goes_on = later and _is_one_range(statement, later[0])
        if alike and not goes_on:
            mark = inequalities.follows(alike[-1][1], claim)
            if (first := self.steps[alike[0][0]]).mark == _NOTHING_BEFORE:
                self.steps[alike[0][0]] = replace(first, mark=None)
        is_condition = re.fullmatch(r"[^\W\d] ?(?:>=?|≠) ?0", text) and statement.link != "so" and not alike
        self.ranges.append((len(self.steps), claim))
        self.steps.append(
            Step(
                text, self._allowing_for_words(mark, statement) or (None if is_condition else _NOTHING_BEFORE)
            )
        )

    def _known_range(self, claim: Range) -> Mark | None:
        names = variables(*claim.margins)
        point = self.givens.values(names) if names else Point()
        return inequalities.is_true(claim, point) if point else None

    def _settle_givens(self) -> None:
        """An equation that leads nowhere was either meant as an identity, or is a bare claim."""
        for place, equation in self.equations.items():
            if self.steps[place].mark or equation.is_used:
                continue
            is_loose = any(each.loose and self.steps[place].text in each.text for each in self.found)
            wrong = self._reads_as_identity(equation) and not (
                is_loose
                or _OTHER_ARITHMETIC.search(self.message)
                or _rewrites_nothing(self.steps[place].text)
            )
            self.steps[place] = replace(self.steps[place], mark=_NO_IDENTITY if wrong else _NOTHING_BEFORE)

    def _reads_as_identity(self, equation: Equation) -> bool:
        left, right = equation.left, equation.right
        is_plain = not (_is_letter(left) or _is_letter(right) or any("(" in name for name in left.variables))
        return left.variables == right.variables and is_plain and not _SOLVING.search(self.message)

    def _settle_solutions(self) -> None:
        for place, equation in self.equations.items():
            if not equation.lost or self.steps[place].mark != FOLLOWS or _CHOOSING.search(self.message):
                continue
            only_negative = all(any(x.real < 0 for x in point.values.values()) for point in equation.lost)
            if only_negative and not equation.variables & set("xyzsλ") and not _SOLVING.search(self.message):
                continue  # A length or a speed, as c is in c^2 = 25.
            is_sure = len(equation.lost[0].values) == 1 and (
                not only_negative or _SOLVING.search(self.message)
            )
            is_sure = is_sure and not re.search("sin|cos|tan", self.message)
            self.steps[place] = replace(
                self.steps[place], mark=incorrect(_LOSES) if is_sure else unsure(_LOSES)
            )


def _is_one_range(first: Statement, second: Statement) -> bool:
    """As in `x > 0, x < 3`. In `2x < 6, x < 3` the second is a step."""
    if not (first.is_inequality and second.is_inequality):
        return False
    return second.link == "or" or (second.link == "and" and first.signs[0][0] != second.signs[0][0])


def _is_name(side: str) -> bool:
    return bool(_EVENT_OR_PAYOFF.fullmatch(side)) or (
        has_words(side) and not re.match(r"det[^a-z]|[\d∂∫∑]", side)
    )


def _is_letter(side: Side) -> bool:
    return isinstance(side.entries[0], Symbol)


def _is_unknown(left: Side, right: Side) -> bool:
    """Whether a matrix or an integral is being equated with something to be found."""
    return bool(left.variables ^ right.variables) and not left.integrated_over


def _rewrites_nothing(equation: str) -> bool:
    """Both sides are still to be multiplied out, or both are tidy already, so it is there to be solved."""

    def is_tidy(side: str) -> bool:
        summands = [
            re.fullmatch(r"[\d.]*\*?([^\W\d](?:\^\d)?)?", each) for each in re.split("[-+]", side.lstrip("-"))
        ]
        return all(summands) and len({each[1] for each in summands if each}) == len(summands)

    sides = equation.replace(" ", "").split("=")
    return len(sides) == 2 and (
        all(map(is_tidy, sides)) or all(re.search(r"[-+].*\d\*?\(", each) for each in sides)
    )
