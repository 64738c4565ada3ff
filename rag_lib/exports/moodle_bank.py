"""A Moodle backup's one file of questions, parted so that to release a practice quiz opens no exam."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

from rag_lib.exports.members import text

# How a quiz names a question, and where that stands in its category: from Moodle 4 on, and before.
_KINDS = {
    "questionbankentryid": "question_bank_entries/question_bank_entry",
    "questionid": "questions/question",
}

Key = tuple[str, str]


class Bank:
    def __init__(self, categories: Element) -> None:
        self._questions = {
            (kind, question.get("id") or str(id(question))): (category, question)
            for category in categories.iter("question_category")
            for kind, path in _KINDS.items()
            for question in category.iterfind(path)
        }
        self._in_quizzes: set[Key] = set()

    def of_quiz(self, quiz: Element) -> Element:
        named = (
            (kind, text(each, "."))
            for kind in _KINDS
            for each in quiz.iterfind(f"question_instances//{kind}")
        )
        keys = [key for key in dict.fromkeys(named) if key in self._questions]
        self._in_quizzes.update(keys)
        return self._as_file(keys)

    def rest(self) -> Iterator[tuple[str, Element]]:
        """By category, those that no quiz has named. A quiz's random questions are drawn from these."""
        left: dict[Element, list[Key]] = defaultdict(list)
        for key, (category, _) in self._questions.items():
            if key not in self._in_quizzes:
                left[category].append(key)
        for category, keys in left.items():
            yield text(category, "name"), self._as_file(keys)

    def _as_file(self, keys: Iterable[Key]) -> Element:
        root = Element("question_categories")
        for key in keys:
            category, question = self._questions[key]
            own = SubElement(root, "question_category")
            SubElement(own, "name").text = text(category, "name")
            SubElement(own, _KINDS[key[0]].partition("/")[0]).append(question)
        return root
