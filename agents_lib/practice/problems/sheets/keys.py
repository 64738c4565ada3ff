"""Drafts a part's key from its solution. It is certain only if nothing else there could be the answer."""

import re
from collections.abc import Iterator, Sequence

from agents_lib.practice.marking.notation import plain
from agents_lib.practice.marking.quantities import read_quantity, unit_named
from agents_lib.practice.problems.sheets.asked import Asked
from agents_lib.practice.problems.sheets.final_value import final_value
from agents_lib.practice.problems.sheets.values import DRESSING, Draft, Line, can_mark, values_in
from rag_lib.documents import Block
from rag_lib.problems.asking import sentences_of
from rag_lib.text.words import word_count

_ANSWER_LINE = re.compile(
    r"(?:^|(?<=[.!?$)] ))(?P<opened>[\[(])?(?:(?:final |correct )?answer|ans\.?|ответ) ?: ?"
    r"(?P<said>.*)(?(opened)[\])])",
    re.I,
)
_VERDICT = re.compile(r"(yes|no|true|false|(?-i:[TF])(?=\.|$))(?:[.,:;!]| [-–—(]| because| since|$)", re.I)
_RESTATED = re.compile(r"(?:yes|no|true|false)[,.:] (?:it is )?([a-z -]+)", re.IGNORECASE)
_REASON = re.compile(r" \((?:[^()]* )?[a-z]{3,}[^()]*\)\.?$|,? (?:because|since) .*|\.$")
_HEDGED = re.compile(
    r"\b(?:accept(?:ed|able)|(?:also|we) accept|(?:may|will) vary|"
    r"(?:other|many) (?:\w+ )?(?:answers|solutions|choices)|"
    r"one possib\w+|not unique|also (?:works?|correct|fine|right))",
    re.IGNORECASE,
)
_MARKS_ALONE = re.compile(
    r"\s*[(\[]\d+(?: (?:points?|marks?|pts))?\]$|\s*\(\d+ (?:points?|marks?|pts)\)$|^\W*$|^(?:Figure|Fig\.|Table) .*"
)


def draft_key(asked: Asked, solution: Sequence[Block], *, scanned: bool) -> Draft | None:
    """A scan's symbols are guesses, so only its yes or no is drafted."""
    printed = (block for block in solution if block.kind not in ("figure", "code", "heading"))
    lines = [
        Line(block, text) for block in printed if (text := _MARKS_ALONE.sub("", block.written or block.text))
    ]
    finders = [] if scanned or asked.has_many_answers else [_answer_line, _boxed]
    if not asked.is_several_things:
        finders += [_verdict] if scanned else [_verdict, _letters]
    if not scanned and asked.is_surely_one_thing and not (asked.is_yes_or_no or asked.is_true_or_false):
        finders += [_bold, _opening_value, final_value]
    draft = next((found for finder in finders if lines for found in finder(asked, lines)), None)
    if not draft or not (accepted := list(filter(can_mark, dict.fromkeys(draft.accepted)))):
        return None
    certain = (
        draft.certain and asked.is_surely_one_thing and not any(_HEDGED.search(each.text) for each in lines)
    )
    # A symbol that the question does not have may be that of another year's version of it.
    is_foreign = _subscripted(plain(accepted[0]).rpartition("=")[2]) - _subscripted(plain(asked.context))
    return draft._replace(accepted=accepted, certain=certain and not is_foreign)


def _subscripted(text: str) -> set[tuple[str, str]]:
    return set(re.findall(r"([^\W\d_])_[{(]?([^\W_]+)", text))


def _answer_line(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    found = [
        Line(line.block, label["said"]) if label["said"] else following
        for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True)
        if (label := _ANSWER_LINE.search(line.text))
    ]
    for line in found[-1:]:
        first, *rest = sentences_of(line.text)
        if verdict := _VERDICT.match(first):
            restated = _RESTATED.fullmatch(first.rstrip("."))
            accepted = [_in_full(verdict[1]), *(restated.groups() if restated else ())]
        else:
            accepted = values_in(_REASON.sub("", first))
        # "Answer:" may head a whole solution, whose first line is only its first step.
        later = " ".join([*rest, *_after(line, lines)])
        is_prose = word_count(first.partition("=")[0]) > 2 and not verdict
        works_on = ("=" in first and ("=" in later or is_prose)) or (is_prose and re.search(r"[\d=]", later))
        if not works_on and all(map(can_mark, accepted)):
            yield Draft(accepted, "an answer line", len(found) == 1 and line.is_legible, line.block)


def _boxed(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    boxes = [(line, each) for line in lines for each in re.finditer(r"\\boxed\s*\{", line.text)]
    for line, box in boxes[-1:] if len(boxes) == 1 or asked.is_surely_one_thing else ():
        inside, after = _braced(line.text, box.end())
        beside = plain(re.split(r"(?<!\\)[.,;(]", DRESSING.sub("", after).replace("$", ""))[0])
        unit = f" {beside}" if beside and unit_named(beside) else ""
        rest = " ".join([after, *_after(line, lines)])
        works_on = re.search(
            r"[=\d]",
            re.split(r"(?i)\b(?:check|verif|note|sanity|indeed)", rest.replace(beside, "", bool(unit)))[0],
        )
        is_whole = bool(unit) or not plain(DRESSING.sub("", after).partition("$")[0]).strip(",;")
        accepted = [f"{each}{unit}" for each in values_in(f"${inside}$")]
        yield Draft(accepted, "a boxed value", len(boxes) == 1 and is_whole and not works_on, line.block)


def _verdict(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    block, text = lines[0]
    if (opening := _VERDICT.match(text)) and (
        asked.is_yes_or_no or asked.is_true_or_false or opening[0] == text
    ):
        verdicts = sum(bool(_VERDICT.match(each)) for line in lines for each in sentences_of(line.text))
        qualified = re.match(
            r"\W*(?:but|if|only|unless|provided|for|when|in general|and no)\b", text[opening.end() :]
        )
        yield Draft([_in_full(opening[1])], "its opening word", verdicts == 1 and not qualified, block)


def _letters(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    """As in "Which of the systems A to F are stable?", answered "A, B and E."."""
    block, text = lines[0]
    named = re.match(r"(?:[A-H],? (?:and )?)*[A-H](?:\.(?: |$)|$)", text)
    if named and any(each.lower().startswith("which") for each in asked.requests):
        chosen = re.findall("[A-H]", named[0])
        is_offered = all(re.search(rf"\b{letter}\b", asked.context) for letter in chosen)
        key = f"{{{', '.join(chosen)}}}" if len(chosen) > 1 else chosen[0]
        yield Draft([key], "the chosen option", is_offered, block)


def _bold(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    """It must be the last number there: what is stressed on the way is no answer."""
    stressed = [(line, each) for line in lines for each in line.block.marks if each.style == "bold"]
    numbers = [
        (line, each) for line, each in stressed if re.search(r"\d", line.block.text[each.start : each.end])
    ]
    for line, (_, start, end) in numbers[-1:]:
        values, after = values_in(line.block.text[start:end]), line.block.text[end:]
        if (
            values
            and read_quantity(plain(values[0]))
            and not re.search(r"\d", " ".join([after, *_after(line, lines)]))
        ):
            is_whole = not any(
                unit_named(plain(word).strip(",")) for word in after.split()[:1] if len(word) < 8
            )
            yield Draft(
                values, "a value in bold", len(numbers) == 1 and is_whole and line.is_legible, line.block
            )


def _opening_value(asked: Asked, lines: list[Line]) -> Iterator[Draft]:
    """A number that stands as a sentence by itself, before its reasons."""
    first, *rest = sentences_of(lines[0].text)
    said = _REASON.sub("", first)
    if (rest or said != first.rstrip(".")) and "=" not in said and read_quantity(plain(said)):
        is_a_step = bool(re.fullmatch(r"\d\.", first))
        yield Draft(
            values_in(said), "its opening value", lines[0].is_legible and not is_a_step, lines[0].block
        )


def _after(line: Line, lines: list[Line]) -> list[str]:
    place = next(place for place, each in enumerate(lines) if each.block is line.block)
    return [each.text for each in lines[place + 1 :]]


def _in_full(verdict: str) -> str:
    return {"T": "True", "F": "False"}.get(verdict, verdict.capitalize())


def _braced(text: str, start: int) -> tuple[str, str]:
    """What stands inside a brace that opened just before `start`, and what follows it."""
    depth = 1
    for brace in re.compile(r"(?<!\\)[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[start : brace.start()], text[brace.end() :]
    return "", ""
