"""QTI 1.2, as Canvas and Common Cartridge write it. The key is whatever its rules give full marks."""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from agents_lib.practice.problems.imported import questions
from agents_lib.practice.problems.imported.question_text import wording
from agents_lib.practice.problems.imported.questions import BLANK, Found, LeftOutError, Question
from rag_lib.exports.members import text

_KNOWN_TESTS = {"conditionvar", "and", "or", "not", "varequal", "vargte", "vargt", "varlte", "varlt"}


def items(root: Element) -> Iterator[Found]:
    for holder in root:
        topic = holder.get("title") or _field(holder, "bank_title")
        for item in holder.iter("item"):
            shown = [each for each in item.iter("itemfeedback") if each.get("ident") == "general_fb"]
            yield Found(item.get("title", ""), topic, partial(_read, item), partial(_said, *shown))


def _read(item: Element) -> list[Question]:
    kind = _field(item, "question_type") or _field(item, "cc_profile")
    responses = [
        each for each in item.iter() if each.tag.startswith("response_") and each.tag != "response_label"
    ]
    if "essay" in kind or "file_upload" in kind:
        raise LeftOutError(questions.BY_A_PERSON)
    if not responses:
        raise LeftOutError(questions.NO_QUESTION)
    inner = {each for response in responses for each in response.iter("material")}
    stem = _said(*(each for each in item.iterfind("presentation//material") if each not in inner))
    if (calculated := item.find(".//calculated")) is not None:
        return [_calculated(stem, calculated)]
    rules = _winning(item, len(responses))
    if any(each.tag not in _KNOWN_TESTS for rule in rules for each in rule.iter()):
        raise LeftOutError("it is marked by a pattern or a rule that the marker lacks")
    if len(responses) == 1 and "blanks" not in kind and "dropdowns" not in kind and "matching" not in kind:
        return [
            _question(f"{stem}\n\n{_said(*responses[0].findall('material'))}".strip(), responses[0], rules)
        ]
    names = [_said(*each.findall("material")) for each in responses]
    if not all(names):
        raise LeftOutError("it has several answers, which it does not name")
    return [_part(stem, name, names, each, rules, kind) for name, each in zip(names, responses, strict=True)]


def _part(
    stem: str, name: str, names: list[str], response: Element, rules: list[Element], kind: str
) -> Question:
    """One blank, or one prompt to match, as a question of its own."""
    if f"[{name}]" not in stem:
        return _question(f"{stem}\n\nWhich goes with “{name}”?", response, rules)
    for each in names:
        stem = stem.replace(f"[{each}]", BLANK if each == name else "[…]")
    if "blanks" in kind:  # Its options are the accepted spellings, though the rule names only the first.
        return questions.short_answer(stem, map(_said, response.iter("response_label")))
    return _question(stem, response, rules)


def _question(stem: str, response: Element, rules: list[Element]) -> Question:
    tests = [
        [each for each in _affirmed(rule) if each.get("respident") == response.get("ident")] for rule in rules
    ]
    equal = [(each.text or "").strip() for rule in tests for each in rule if each.tag == "varequal"]
    if response.find(".//render_choice") is not None and response.get("rcardinality") != "Ordered":
        options = [(_said(each), each.get("ident") in equal) for each in response.iter("response_label")]
        return questions.choice(stem, options, several=response.get("rcardinality") == "Multiple")
    if (blank := response.find(".//render_fib")) is None:
        raise LeftOutError("it is answered by pointing or ordering")
    if response.tag == "response_num" or blank.get("fibtype", "String") != "String":
        return questions.short_answer(stem, [key for rule in tests for key in _numbers(rule)])
    if any(each.get("case", "").lower() == "yes" for rule in tests for each in rule):
        raise LeftOutError("it tells capitals from small letters, and the marker does not")
    return questions.short_answer(stem, equal)


def _numbers(tests: list[Element]) -> list[str]:
    lows, highs, equal = (
        [each.text or "" for each in tests if each.tag.startswith(tag)]
        for tag in ("vargt", "varlt", "varequal")
    )
    if len(lows) != len(highs):
        raise LeftOutError("its range of answers has only one end")
    return list(map(questions.between, lows, highs) if lows else map(questions.within, equal))


def _calculated(stem: str, calculated: Element) -> Question:
    """With the first of the sets of values that Canvas worked out."""
    if (values := calculated.find("var_sets/var_set")) is None:
        raise LeftOutError("its values were never generated")
    for each in values.findall("var"):
        stem = stem.replace(f"[{each.get('name')}]", (each.text or "").strip())
    answer, tolerance = text(values, "answer"), text(calculated, "answer_tolerance")
    if tolerance.endswith("%"):
        tolerance = str(questions.number(answer) * questions.number(tolerance[:-1]) / 100)
    return questions.short_answer(stem, [questions.within(answer, tolerance)])


def _winning(item: Element, responses: int) -> list[Element]:
    """The conditions that earn the most or, where marks are added up, any."""
    scored = [
        (questions.number(score.text or "0"), score.get("action", "Set"), condition)
        for rule in item.iter("respcondition")
        for score in rule.findall("setvar")[:1]
        for condition in rule.findall("conditionvar")
        if score.get("action", "Set") in ("Set", "Add")
    ]
    most = max((score for score, _, _ in scored), default=0)
    adds_up = responses > 1 or item.find(".//response_lid[@rcardinality='Multiple']") is not None
    return [
        each
        for score, action, each in scored
        if score > 0 and (score == most or (adds_up and action == "Add"))
    ]


def _affirmed(condition: Element) -> list[Element]:
    denied = {each for denial in condition.iter("not") for each in denial.iter()}
    return [each for each in condition.iter() if each.tag.startswith("var") and each not in denied]


def _field(element: Element, label: str) -> str:
    fields = (*element.iterfind("qtimetadata/*"), *element.iterfind("itemmetadata/qtimetadata/*"))
    return next((text(each, "fieldentry") for each in fields if text(each, "fieldlabel") == label), "")


def _said(*elements: Element) -> str:
    inside = [each for element in elements for each in element.iter()]
    if any(each.tag in ("matimage", "mataudio", "matvideo") for each in inside):
        raise LeftOutError("it needs a picture or another file")
    texts = (
        wording(each.text or "", "html" in each.get("texttype", ""))
        for each in inside
        if each.tag == "mattext"
    )
    return "\n\n".join(filter(None, texts))
