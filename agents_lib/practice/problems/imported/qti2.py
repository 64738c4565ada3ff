"""An item of QTI 2.1 or 2.2 that has one choice to make, or one blank to fill."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from xml.etree.ElementTree import Element, tostring

from agents_lib.practice.problems.imported import questions
from agents_lib.practice.problems.imported.question_text import wording
from agents_lib.practice.problems.imported.questions import BLANK, Found, LeftOutError, Question

_CHOICES = {"choiceInteraction": "simpleChoice", "inlineChoiceInteraction": "inlineChoice"}
_BLANKS = ("textEntryInteraction", "inlineChoiceInteraction")
_UNSHOWN = ("feedbackInline", "feedbackBlock", "rubricBlock")


def items(item: Element) -> Iterator[Found]:
    yield Found(item.get("title", ""), "", partial(_read, item))


def _read(item: Element) -> list[Question]:
    asked = [each for each in item.iter() if each.tag.endswith("Interaction")]
    if (body := item.find("itemBody")) is None or not asked:
        raise LeftOutError(questions.NO_QUESTION)
    if asked[0].tag in ("extendedTextInteraction", "uploadInteraction"):
        raise LeftOutError(questions.BY_A_PERSON)
    if asked[1:] or asked[0].tag not in (*_CHOICES, *_BLANKS) or item.find("templateDeclaration") is not None:
        raise LeftOutError("of QTI 2, only a single choice or blank with fixed values is read")
    stem, interaction = _said(body, "simpleChoice"), asked[0]
    declared = item.findall("responseDeclaration")
    response = next(
        (d for d in declared if d.get("identifier") == interaction.get("responseIdentifier")), Element("")
    )
    several = response.get("cardinality") == "multiple"
    scores = {
        each.get("mapKey", ""): questions.number(each.get("mappedValue", "0"))
        for each in response.iter("mapEntry")
    }
    right = [(each.text or "").strip() for each in response.iterfind("correctResponse/value")]
    right += [
        key for key, score in scores.items() if score > 0 and (several or score == max(scores.values()))
    ]
    if interaction.tag in _CHOICES:
        options = [
            (_said(each), each.get("identifier") in right)
            for each in interaction.iter(_CHOICES[interaction.tag])
        ]
        return [questions.choice(stem, options, several=several)]
    if response.get("baseType") in ("float", "integer"):
        right = [questions.within(each, _tolerance(item, each)) for each in right]
    return [questions.short_answer(stem, dict.fromkeys(right))]


def _tolerance(item: Element, value: str) -> str:
    rules = [each for each in item.iter("equal") if each.get("toleranceMode", "exact") != "exact"]
    margins = {margin for each in rules for margin in each.get("tolerance", "").split()}
    if len(margins) > 1 or item.find(".//equalRounded") is not None or item.find(".//gte") is not None:
        raise LeftOutError("it is marked by a pattern or a rule that the marker lacks")
    if margins and rules[0].get("toleranceMode") == "relative":
        return str(questions.number(value) * questions.number(margins.pop()) / 100)
    return "".join(margins)


def _said(element: Element, *also_unshown: str) -> str:
    shown = deepcopy(element)
    shown.tail = None
    for each in list(shown.iter())[1:]:
        if each.tag in (*_UNSHOWN, *_BLANKS, *also_unshown):
            each[:], each.text, each.tag = [], BLANK * (each.tag in _BLANKS), "span"
        elif each.tag == "prompt":
            each.tag = "p"
    return wording(tostring(shown, encoding="unicode", method="html"))
