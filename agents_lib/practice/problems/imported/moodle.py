"""Moodle XML, and the questions of a Moodle backup, which has the same things under other tags."""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from agents_lib.practice.problems.imported import questions
from agents_lib.practice.problems.imported.question_text import loose_wording, wording
from agents_lib.practice.problems.imported.questions import Found, LeftOutError, Question
from rag_lib.exports.members import text

_STYLES = {"0": "moodle_auto_format", "1": "html", "2": "plain_text", "4": "markdown"}  # A backup's numbers.
_REASONS = {"essay": questions.BY_A_PERSON, "description": questions.NO_QUESTION}
_NO = ("0", "false")


def items(quiz: Element) -> Iterator[Found]:
    topic = ""
    for question in quiz.iter("question"):
        if question.get("type") == "category":
            topic = text(question, "category/text").rpartition("/")[2]
        elif text(question, "hidden") != "1":
            yield _found(question, question.get("type", ""), text(question, "name/text"), topic)


def items_of_backup(categories: Element) -> Iterator[Found]:
    """Of a question's versions, the latest that is ready. Before Moodle 4 it had only one."""
    for category in categories.iter("question_category"):
        current = [each for each in category.findall("questions/question") if text(each, "hidden") != "1"]
        for entry in category.iter("question_bank_entry"):
            versions = sorted(
                entry.iter("question_versions"), key=lambda each: text(each, "version").zfill(9)
            )
            latest = [each for each in versions if text(each, "status") != "draft"][-1:]
            current += [
                q for each in latest if text(each, "status") == "ready" for q in each.iter("question")
            ]
        for question in current:
            if text(question, "parent") in ("", "0") and text(question, "qtype") != "random":
                yield _found(
                    question, text(question, "qtype"), text(question, "name"), text(category, "name")
                )


def _found(question: Element, kind: str, name: str, topic: str) -> Found:
    return Found(name, topic, partial(_read, question, kind), partial(_said, question, "generalfeedback"))


def _read(question: Element, kind: str) -> list[Question]:
    if kind not in ("multichoice", "truefalse", "shortanswer", "numerical", "match", "matching"):
        raise LeftOutError(_REASONS.get(kind, f"questions of the type “{kind[:30]}” are not read"))
    if text(question, "image"):
        raise LeftOutError("it needs a picture or another file")
    stem = _said(question, "questiontext")
    if kind in ("match", "matching"):
        pairs = [(_said(each, "."), text(each, "answer/text")) for each in question.findall("subquestion")]
        pairs += [
            (_said(m, "questiontext"), text(m, "answertext")) for m in question.findall(".//matches/match")
        ]
        return questions.matching(stem, pairs)
    answers = [
        (each, _share(each)) for each in question.findall("answer") + question.findall(".//answers/answer")
    ]
    if kind in ("multichoice", "truefalse"):
        several = text(question, ".//single").lower() in _NO
        options = [(_option(each, kind), share > 0 if several else share > 0.999) for each, share in answers]
        return [questions.choice(stem, options, several=several)]
    right = [
        (each, text(each, "text") or text(each, "answertext")) for each, share in answers if share > 0.999
    ]
    if kind == "numerical":
        return [questions.short_answer(stem, _numbers(question, right))]
    if text(question, ".//usecase").lower() not in ("", *_NO):
        raise LeftOutError("it tells capitals from small letters, and the marker does not")
    return [questions.short_answer(stem, questions.without_wildcards(answer for _, answer in right))]


def _share(answer: Element) -> float:
    """Moodle XML gives a percentage, and a backup a fraction."""
    if "fraction" in answer.attrib:
        return float(questions.number(answer.attrib["fraction"])) / 100
    return float(questions.number(text(answer, "fraction") or "0"))


def _option(answer: Element, kind: str) -> str:
    said = _said(answer, "answertext" if answer.find("answertext") is not None else ".")
    return said.capitalize() if kind == "truefalse" else said


def _numbers(question: Element, right: list[tuple[Element, str]]) -> Iterator[str]:
    """With the question's main unit and, unless that is graded, without."""
    recorded = {text(each, "answer"): text(each, "tolerance") for each in question.iter("numerical_record")}
    units = [
        text(each, "unit_name") or text(each, "unit")
        for each in question.findall("units/unit") + question.findall(".//numerical_unit")
        if questions.number(text(each, "multiplier") or "1") == 1
    ][:1]
    is_graded = units and text(question, ".//unitgradingtype") not in ("", "0")
    for answer, value in right:
        tolerance = text(answer, "tolerance") or recorded.get(answer.get("id", ""), "")
        for unit in (units if is_graded else [*units, ""]) if value != "*" else []:
            yield questions.within(value, tolerance, unit)


def _said(parent: Element, tag: str) -> str:
    element = parent.find(tag)
    if element is None:
        return ""
    source = element.findtext("text", element.text or "")
    style = element.get("format") or _STYLES.get(text(parent, f"{tag.replace('answertext', 'answer')}format"))
    return wording(source, style == "html") if style in ("html", "plain_text") else loose_wording(source)
