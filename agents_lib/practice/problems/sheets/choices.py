"""Multiple choice on a sheet: whether a problem's parts are its options, and which one is chosen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

from rag_lib.documents import Block
from rag_lib.problems import Part, SheetProblem
from rag_lib.problems.asking import ORDER, prose_of, sets_a_task
from rag_lib.problems.parts import PART
from rag_lib.text.words import letters

MOST_OPTIONS = 8
_ASKS_FOR_ONE = re.compile(
    r"(?<!for )\bwhich (?:one\b|(?:of (?:the following|these)(?: \w+)?|\w+(?: \w+)?) "
    r"(?:is|was|has|does|best|most|\w+s (?:the|an?))\b(?!/|\(| or are| ?\(are))|\bmultiple.choice\b|"
    r"\b(?:choose|select|circle|pick|tick) (?:one|the (?:\w+ )?(?:best|correct|right))",
    re.IGNORECASE,
)
_ASKS_OF_EACH = re.compile(
    r"\b(?:each|all that|for the following|following (?:\w+ )?\w+s\b|true or false)", re.IGNORECASE
)
_TICK = re.compile(
    r"\s*(?:[✓✔☑✅]|\[[xX]\]|\((?:correct|right)(?: answer)?\)|(?:←|<-+) ?correct\w*|(?<=\w )\*$)\s*",
    re.IGNORECASE,
)
_NAMED = re.compile(
    r"(?:^|(?i:\b(?:answer|option|choice|solution|ans|correct))(?: is|:|\.) ?(?i:option |choice )?|(?i:^option ))"
    r"(?:\(?(?P<capital>[A-H])(?:\)|[.:,]|$| [-–—(]| is correct)|\(?(?P<small>[a-h])(?:\)|\.?$|\. [A-Z]))"
)
_ANOTHER = re.compile(r" ?(?:,|and|or|&) ?\(?[A-Ha-h]\b(?! [a-z])|[A-H]\b[.,)]")
_CHOICE = re.compile(r"(?:[A-H]\.|(?P<correct>Solution:)) ")


def are_options(problem: SheetProblem, solution: Sequence[Block]) -> bool:
    """`solution` is one that is not itself in parts."""
    parts, stem = problem.parts, prose_of(problem.stem.text)
    if not (stem and 2 <= len(parts) <= MOST_OPTIONS and parts[0].label in "aA"):
        return False
    if any(sets_a_task(part.text) and len(part.text) > 30 for part in parts[:-1]) or "all that apply" in stem:
        return False
    if _ASKS_FOR_ONE.search(stem) or ("___" in stem and not ORDER.search(stem)):
        return True
    if any(PART.match(block.text) for block in solution[1:]) and parts[0].label == "a":
        return False
    # An opening "(a)" is likelier the solution to part (a).
    if letter_named(solution) and not re.match(
        r"\(?a[.)] (?!" + re.escape(parts[0].text) + ")", solution[0].text
    ):
        return len(solution[0].text) > 4 or len(solution) == 1 or not _ASKS_OF_EACH.search(stem)
    return (
        parts[0].label == "A"
        and not _ASKS_OF_EACH.search(stem)
        and not any("?" in part.text for part in parts)
    )


def option_text(part: Part) -> str:
    return _TICK.sub(" ", " ".join(block.written or block.text for block in part.blocks)).strip()


def letter_named(solution: Sequence[Block]) -> str:
    """The one option that a solution names, in capitals."""
    named = set()
    for place, block in enumerate(solution):
        for found in _NAMED.finditer(block.text):
            if _ANOTHER.match(block.text, found.end()) or _ANOTHER.match(block.text, found.end() - 1):
                return ""
            if found.start() or not place or len(found[0]) > 4:  # Later lines may go through the wrong ones.
                named.add((found["capital"] or found["small"]).upper())
    return named.pop() if len(named) == 1 else ""


def letter_quoted(options: list[str], solution: Sequence[Block]) -> str:
    """Of the option whose words are all that the solution's first line says."""
    said = [" ".join(block.text.split()).strip(" .").casefold() for block in solution[:1]]
    return _only([option.strip(" .").casefold() in said for option in options])


def letter_marked(parts: Sequence[Part]) -> str:
    """Of the one option that is ticked, or else set in bold."""

    def is_bold(block: Block) -> bool:
        bold = "".join(block.text[mark.start : mark.end] for mark in block.marks if mark.style == "bold")
        return bool(bold) and letters(bold) == letters(block.text)

    ticked = [bool(_TICK.search(part.text)) for part in parts]
    return _only(ticked if any(ticked) else [any(map(is_bold, part.blocks[:1])) for part in parts])


def with_choices_lettered(blocks: Sequence[Block]) -> Iterator[Block]:
    """LaTeX's \\CorrectChoice is read as a solution among the other options. Here it is one of them again."""
    for (is_choice, _), group in groupby(
        blocks, key=lambda each: (bool(_CHOICE.match(each.text)), each.level)
    ):
        run = list(group)
        correct = [place for place, block in enumerate(run) if block.text.startswith("Solution:")]
        if not (is_choice and correct) or len(correct) == len(run) or len(run) > MOST_OPTIONS + 1:
            yield from run
            continue
        end = len(run) - (len(correct) > 1 and correct[-1] == len(run) - 1)  # An explanation may follow.
        for letter, block in zip(ascii_uppercase, run[:end], strict=False):
            yield replace(block, text=_CHOICE.sub(f"{letter}. ", block.text, count=1), marks=())
        chosen = " and ".join(ascii_uppercase[place] for place in correct if place < end)
        yield from (replace(run[0], text=f"Answer: {chosen}", marks=()), *run[end:])


def _only(chosen: list[bool]) -> str:
    return ascii_uppercase[chosen.index(True)] if sum(chosen) == 1 else ""
