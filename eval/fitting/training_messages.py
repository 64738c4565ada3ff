"""The messages in data/understanding, each in several states and typed in several ways."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple, get_args

from agents_lib.understanding.families import FAMILIES, FAMILY_OF
from agents_lib.understanding.situation import ANSWERING, State
from agents_lib.understanding.tagger import Span
from eval.questions import read_questions

DATA = Path(__file__).parents[2] / "data" / "understanding"
STATES: tuple[str, ...] = get_args(State)
CALM = [state for state in STATES if state not in ANSWERING]
DETOURS = ("explained", "explained", "info", "records")
TAGS = "topic|within|answer|add|drop|only|first|last|more|less|name|avoid|from|note|place"
MARKED = re.compile(rf"\[({TAGS}) ([^\[\]]+)\]")
EITHER = re.compile(r"<((?:[^<>|]*\|)+[^<>|]*)>")
OPENINGS = (
    "hey ",
    "ok so ",
    "um ",
    "ok ",
    "yo ",
    "hmm ",
    "sorry, ",
    "alright ",
    "now ",
    "actually ",
    "thanks. ",
)
CLOSINGS = (" please", " pls", " thanks", "?", ".", "!", " lol", " then")
JOINTS = (" and ", ", and ", ". also ", " and then ", ", then ", "? and ", ". oh and ", " and also ", ". ")
TEXTING = {"you": "u", "are": "r", "what": "wat", "want to": "wanna", "give me": "gimme", "question": "q"}
# These are read by their very words, so no greeting or typo is added.
LITERAL = {"yes", "no", "aside", "thanks", "greeting", "farewell", "several"}
JOINED = {
    "define",
    "explain",
    "practise",
    "exam_start",
    "plan",
    "info",
    "grades",
    "timetable",
    "book",
    "progress",
}


class Line(NamedTuple):
    """A coarse line has several labels, any of which may be right, and its spans are not marked."""

    marked: str
    labels: tuple[str, ...]
    states: tuple[str, ...]
    coarse: bool = False


class Example(NamedTuple):
    text: str
    spans: list[Span]
    line: Line


def written_lines() -> list[Line]:
    lines = []
    for file in sorted(DATA.rglob("*.txt")):
        for text in filter(None, map(str.strip, file.read_text(encoding="utf-8").splitlines())):
            if heading := re.fullmatch(r"# (\S+) @ (.+)", text):
                labels, states = tuple(heading[1].split("|")), _states(heading[2])
                if unknown := (set(labels) - set(FAMILY_OF)) | (set(states) - set(STATES)):
                    raise ValueError(f"{file.name} has {min(unknown)!r}, which is no label and no state.")
            elif labels == ("several",):
                parts = [part.strip().partition(": ") for part in text.split(" || ")]
                lines.append(Line(" ".join(part[2] for part in parts), labels, states))
            else:
                lines.append(Line(text, labels, states, coarse=file.parent.name == "coarse"))
    return lines + list(_tuning_questions())


def _tuning_questions() -> Iterator[Line]:
    """Of the question sets for answers. Their test halves are never fitted on."""
    for file in sorted((DATA.parent / "questions" / "answers").glob("*.jsonl")):
        labels = tuple(FAMILIES["info" if file.stem == "syllabi" else "subject"].labels.split())
        for each in read_questions(file, "tuning"):
            yield Line(each.question, labels, ("start", "start", "explained", "info"), coarse=True)
    for file in sorted((DATA.parent / "questions" / "follow_ups").glob("*.jsonl")):
        for each in read_questions(file, "tuning"):
            yield Line(
                each.question,
                ("example" if each.kind == "example" else "followup",),
                ("explained",),
                coarse=True,
            )


def examples(lines: list[Line], variants: int) -> Iterator[Example]:
    """The first variant is the line as written. The others have another topic or answer, and slips."""
    fillers = json.loads((DATA / "slots.json").read_text(encoding="utf-8"))
    fillers["topic"] = re.split(r", |\n", (DATA / "topics.list").read_text(encoding="utf-8").strip())
    for line in [*lines, *_joined(lines)]:
        chance = Random(line.marked)  # So that a new line changes no other line's messages.
        for variant in range(variants * min(4, 1 + len(EITHER.findall(line.marked)))):
            chosen = EITHER.sub(partial(_one_of, chance), line.marked)
            marked = _filled(" ".join(chosen.split()), fillers, chance, swap=variant > 0)
            marked = _careless(marked, chance) if variant and not LITERAL & set(line.labels) else marked
            yield Example(*_unmarked(marked), line)


def some_states(line: Line, chance: Random) -> list[str]:
    """As `Situation.states` has them: a problem may stay open through a detour, and an offer may follow one."""
    last = chance.choice(line.states)
    if last in ANSWERING:
        return (
            [chance.choice(DETOURS), last]
            if (chance.random() < 0.15 and line.labels != ("hint",)) or chance.random() < 0.05
            else [last]
        )
    if last == "offer":
        return [chance.choice(("info", "noted")), last]
    if last == "confirm":
        return [chance.choice(("slots", "booked")), last]
    is_a_term = len(line.marked.split()) < 4 and "topic" in line.marked
    return [last, chance.choice(("problem", "exam"))] if chance.random() < 0.15 and not is_a_term else [last]


def _states(names: str) -> tuple[str, ...]:
    wide = {
        "any": [*STATES, "start", "start", "problem", "exam"],
        "calm": [*CALM, "start", "start", "explained"],
    }
    return tuple(state for name in names.split() for state in wide.get(name, [name]))


def _joined(lines: list[Line]) -> Iterator[Line]:
    single = [
        each for each in lines if each.labels[0] in JOINED and not each.coarse and len(each.marked) < 60
    ]
    for first in single:
        chance = Random(first.marked)
        second = chance.choice(single)
        if chance.random() < 0.6 and FAMILY_OF[first.labels[0]] != FAMILY_OF[second.labels[0]]:
            yield Line(
                first.marked.rstrip(".?!") + chance.choice(JOINTS) + second.marked, ("several",), tuple(CALM)
            )


def _one_of(chance: Random, either: re.Match[str]) -> str:
    return chance.choice(either[1].split("|"))


def _filled(marked: str, fillers: dict[str, list[str]], chance: Random, swap: bool) -> str:
    def other(span: re.Match[str]) -> str:
        swaps = swap and span[1] in ("topic", "answer") and len(span[2].split()) < 4 and chance.random() < 0.6
        filler = chance.choice(fillers[span[1]]) if swaps else span[2]
        return (
            span[0]
            if re.search(r"lec|ch\w* |week|unit|module", filler)
            else f"[{span[1]} {filler.removeprefix('the ')}]"
        )

    return re.sub(
        r"\{(\w+)\}", lambda slot: chance.choice(fillers.get(slot[1], [slot[0]])), MARKED.sub(other, marked)
    )


def _careless(marked: str, chance: Random) -> str:
    if chance.random() < 0.3:
        for proper, texted in TEXTING.items():
            marked = re.sub(rf"\b{proper}\b", texted, marked)
    if chance.random() < 0.3 and (words := list(re.finditer(r"(?<![\[\w])[a-z]{4,}", marked))):
        word = chance.choice(words)
        at = chance.randrange(word.start() + 1, word.end() - 1)
        first, second = marked[at], marked[at + 1]
        marked = marked[:at] + chance.choice([second + first, second, first * 2 + second]) + marked[at + 2 :]
    opening = chance.choice(OPENINGS) if chance.random() < 0.3 else ""
    return opening + marked.rstrip(".?!") + (chance.choice(CLOSINGS) if chance.random() < 0.3 else "")


def _unmarked(marked: str) -> tuple[str, list[Span]]:
    text, spans, reached = "", [], 0
    for found in MARKED.finditer(marked):
        text += marked[reached : found.start()]
        spans.append(Span(found[1], len(text), len(text) + len(found[2])))
        text, reached = text + found[2], found.end()
    return text + marked[reached:], spans
