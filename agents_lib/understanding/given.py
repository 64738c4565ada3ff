"""The answers in a message, each with the question and the part that it is for."""

import re
from collections.abc import Callable

from agents_lib.understanding.amounts import place_in
from agents_lib.understanding.intents import Given
from agents_lib.understanding.tagger import Tagged

LONGEST_FRAMED = 400  # A longer one is working or prose, and is kept whole.
_QUESTION = re.compile(r"(?<![^\s,;])(?:(?:q|question )(\d\d?)[.):]?|(\d\d?)[.):])(?=\s)", re.IGNORECASE)
_LABEL = r"[a-h]|i{1,3}|iv|vi{0,3}"
_PART = re.compile(
    rf"(?<![^\s,;])(?:part \(?({_LABEL})\)?[.:,]?|\(({_LABEL})\)|({_LABEL})[):])(?: is)?(?=\s|\d|-\d)",
    re.IGNORECASE,
)
_NAMES_A_QUESTION = re.compile(
    r"\b(?:q ?|question |number |(?:change|for|answer to) )(\d\d?)\b", re.IGNORECASE
)
_ADDRESS = re.compile(
    r"(?:\b(?:for|to|on) )?(?:(?:\bquestion |\bq|#)\d\d?\b|"
    r"\b(?:my|the) (?:first|second|third|fourth|fifth) (?:answer|question)|"
    r"(?<=change )(?:my answer (?:to|for|on) )?\d\d?(?= to )|(?:my )?answer to \d\d? is\b)",
    re.IGNORECASE,
)
_NAMES_A_PART = re.compile(rf"\bpart \(?({_LABEL})\b|\(({_LABEL})\)|\bfor ([b-h])\b", re.IGNORECASE)
# An answer loses only what stands beyond one of these, so that a tagger's slip cannot cut into it.
_OPENS = re.compile(
    r"(?:[,.:;!?]|\b(?:it'?s|that'?s|(?:it|that|answer|ans|one|this|q ?\d+|part \S+) (?:is|was|=|(?:\w+ ){0,2}be)|"
    r"is it|is the answer|be|got|get|think|guess|reckon|want|say|put(?: down)?|"
    r"(?:go|going|went) (?:with|for)|pick|choose|meant?|maybe|probably|sure|"
    r"(?:it|that|answer|\d) to|make (?:it|that)|about|then|so|ok|um+|hm+|actually|answer|ans|enter|try|^is))\s+",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    r"[,.;!?]+(?:\s|$)|\s+(?=(?:i|right|correct|maybe|probably|please|pls|lol|tbh|then|instead|final|"
    r"for (?:q|part|n|this|the (?:first|second|last))\w*|but (?:i|not sure)|is (?:my|that|it)|isn'?t it)\b)|$",
    re.IGNORECASE,
)


def answers_in(text: str, questions: int, tag: Callable[[str], Tagged]) -> list[Given]:
    if questions > 1 and re.fullmatch(r"\d\d? ?[a-h](,? \d\d? ?[a-h])+", text, re.IGNORECASE):  # "1b 2c 3a"
        text = re.sub(r"(\d+) ?", r"\1. ", text)
    answers = []
    for number, piece in _by_question(text) if questions > 1 else [("", text)]:
        for part, said in _split(piece, _PART):
            framed = len(said) <= LONGEST_FRAMED
            for each in _unframed(tag(said), questions) if framed else [Given(text=said)]:
                named = {"question": int(number) if number else each.question, "part": part or each.part}
                answers.append(each.model_copy(update=named))
    return answers[:100]


def _by_question(text: str) -> list[tuple[str, str]]:
    """ "1. B, 2. C", or one answer that says which question it is for."""
    if _QUESTION.match(text) or not (named := _ADDRESS.search(text[:LONGEST_FRAMED])):
        return _split(text, _QUESTION)
    if len(_ADDRESS.findall(text[:LONGEST_FRAMED])) > 1 or (place := place_in(named[0])) is None:
        return [("", text)]
    before = text[: named.start()] + " it" * bool(
        re.search(r"(?i)(?:change|make|switch) ?$", text[: named.start()])
    )
    return [(str(place), " ".join(f"{before} {text[named.end() :]}".split()).strip(" ,:"))]


def _unframed(tagged: Tagged, questions: int) -> list[Given]:
    """Without "I think it's", and without ", is that right?"."""
    text, spans = tagged.text, [span for span in tagged.spans if span.tag == "answer"]
    if not spans:
        opening = _OPENS.match(text)
        return [Given(text=text[opening.end() :] if opening else text)]
    answers: list[Given] = []
    start = reached = 0
    for span in spans:
        before = text[reached : span.start] + (text[span.end :] if len(spans) == 1 else "")
        number, part = (
            _NAMES_A_QUESTION.search(before) if questions > 1 else None,
            _NAMES_A_PART.search(before),
        )
        if number or part or not answers:
            answers.append(
                Given(
                    text="",
                    question=int(number[1]) if number else None,
                    part=part[part.lastindex or 0].lower() if part else "",
                )
            )
            start = (
                span.start
                if number or part
                else max((each.end() for each in _OPENS.finditer(text, 0, span.start)), default=0)
            )
        answers[-1].text, reached = text[start : span.end], span.end
    if not (answers[-1].question or answers[-1].part):
        close = _CLOSES.search(text, reached)
        answers[-1].text += text[reached : close.start()] if close else ""
    return answers


def _split(text: str, label: re.Pattern[str]) -> list[tuple[str, str]]:
    """Labels count only if the text opens with one, each once, and never inside a bracket."""
    if not label.match(text):
        return [("", text)]
    marks: dict[str, re.Match[str]] = {}
    depth = reached = 0
    for found in label.finditer(text):
        between, name = text[reached : found.start()], found[found.lastindex or 0].lower()
        depth, reached = depth + between.count("(") - between.count(")"), found.start()
        if name not in marks and depth <= 0 and (between.strip() or not marks):
            marks[name], reached = found, found.end()
    ends = [*(found.start() for found in marks.values()), len(text)][1:]
    return [
        (name, text[found.end() : end].strip().removesuffix(" and").rstrip(",;"))
        for (name, found), end in zip(marks.items(), ends, strict=True)
    ]
