"""Moodle's GIFT format, read by the rules of Moodle's own importer."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from agents_lib.practice.problems.imported import questions
from agents_lib.practice.problems.imported.question_text import loose_wording, wording
from agents_lib.practice.problems.imported.questions import BLANK, Found, LeftOutError, Question

# An escaped sign is set aside in Unicode's private area while the real ones are read.
_SET_ASIDE = {sign: chr(0xF0000 + place) for place, sign in enumerate("\\:#={}~n")}
_PUT_BACK = str.maketrans({aside: sign.replace("n", "\n") for sign, aside in _SET_ASIDE.items()})
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?[\d.]+)%")

Say = Callable[[str], str]


def items(source: str) -> Iterator[Found]:
    topic = ""
    for block in re.split(r"\n\s*\n", "\n".join(source.splitlines())):
        text = "\n".join(line for line in block.splitlines() if not line.lstrip().startswith("//")).strip()
        text = re.sub(r"\\([\\:#={}~n])", lambda escaped: _SET_ASIDE[escaped[1]], text)
        if category := re.match(r"\$CATEGORY:(.*)", text):
            topic, text = category[1].rpartition("/")[2].strip(), text[category.end() :].strip()
        if titled := re.match(r"(?s)::(.*?)::", text):
            text = text[titled.end() :].strip()
        if text:
            say = partial(_said, default=found[1] if (found := _FORMAT.match(text)) else "moodle")
            name = (titled[1] if titled else text.partition("{")[0]).translate(_PUT_BACK)
            feedback = text.rpartition("####")[2].partition("}")[0] if "####" in text else ""
            yield Found(name, topic, partial(_read, text, say), partial(say, feedback))


def _said(text: str, default: str) -> str:
    own = _FORMAT.match(text)
    text, style = text[own.end() if own else 0 :].translate(_PUT_BACK), own[1] if own else default
    return wording(text, style == "html") if style in ("html", "plain") else loose_wording(text)


def _read(text: str, say: Say) -> list[Question]:
    if not re.search("[{}]", text):
        raise LeftOutError(questions.NO_QUESTION)
    if not (parts := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", text)):
        raise LeftOutError(
            "it needs one pair of braces: write \\{ for any other, and a blank line between questions"
        )
    stem = say(f"{parts[1]}{BLANK}{parts[3]}" if parts[3].strip() else parts[1])
    body = parts[2].rsplit("####", 1)[0].strip()
    if not body:
        raise LeftOutError(questions.BY_A_PERSON)
    if body.startswith("#"):
        answers = _weighed(body[1:].partition("~")[0], "=")
        return [questions.short_answer(stem, [_numeric(each) for each, weight in answers if weight >= 100])]
    if "~" in body:
        options = _weighed(body, "[=~]")
        several = all(weight < 100 for _, weight in options)
        marked = [(say(each), weight > 0 if several else weight >= 100) for each, weight in options]
        return [questions.choice(stem, marked, several=several)]
    if "=" in body and "->" in body:
        pairs = (each.partition("->") for each in body.split("=") if each.strip())
        return questions.matching(stem, [(say(prompt), say(answer)) for prompt, _, answer in pairs])
    if (truth := body.partition("#")[0].strip().upper()) in ("T", "TRUE", "F", "FALSE"):
        return [questions.true_or_false(stem, truth[0] == "T")]
    right = (each.translate(_PUT_BACK) for each, weight in _weighed(body, "=") if weight >= 100)
    return [questions.short_answer(stem, questions.without_wildcards(right))]


def _weighed(body: str, signs: str) -> list[tuple[str, float]]:
    """Each answer without its feedback, and its share of the marks in percent."""
    answers = []
    for piece in filter(str.strip, re.split(f"(?={signs})", body)):
        is_wrong = piece.startswith("~") or (signs != "=" and not piece.startswith("="))
        piece = piece.lstrip("=~")
        weight = _WEIGHT.match(piece)
        share = float(questions.number(weight[1])) if weight else 0 if is_wrong else 100
        answers.append((piece[weight.end() if weight else 0 :].partition("#")[0].strip(), share))
    return answers


def _numeric(answer: str) -> str:
    if ".." in answer:
        return questions.between(*answer.split("..", 1))
    return questions.within(*answer.split(":", 1))
