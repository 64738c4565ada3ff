"""A question file, as a bank. What the marker cannot judge is listed with the reason."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from unicodedata import normalize
from xml.etree.ElementTree import ParseError, fromstring

from agents_lib.practice.problems.bank import Bank, Template, Values, Written, read_bank
from agents_lib.practice.problems.imported import gift, moodle, qti, qti2
from agents_lib.practice.problems.imported.questions import Found, LeftOutError, Question
from core_lib.decoding import UnknownEncodingError, decode_text
from rag_lib.exports.members import without_namespaces
from rag_lib.question_formats import MAX_MB, question_format

MAX_QUESTIONS = 5000
NAME_CHARACTERS = 60
_XML = {
    "questestinterop": qti.items,
    "assessmentItem": qti2.items,
    "quiz": moodle.items,
    "question_categories": moodle.items_of_backup,
}


class Imported(Template):
    """Its text has no formulas to fill in, whatever signs it holds."""

    def filled(self, values: Values) -> Written:
        return Written(**self.model_dump(include=set(Written.model_fields)))


def read_any_bank(path: str, data: bytes) -> Bank:
    """A platform's file of questions, or else a bank.toml."""
    if not (format := question_format(path, data)):
        return read_bank(data)
    if len(data) > MAX_MB * 2**20:
        return Bank(faults=[f"It is over the limit of {MAX_MB} MB. Export it a category at a time."])
    try:
        text = normalize("NFC", decode_text(data, "It")).replace("\xa0", " ")
        found = list(
            gift.items(text)
            if format == "gift"
            else _XML[format](without_namespaces(fromstring(text.strip())))
        )
    except UnknownEncodingError as error:
        return Bank(faults=[str(error)])
    except ParseError as error:
        return Bank(faults=[f"It is not valid XML: {error}. Export it again."])
    if len(found) > MAX_QUESTIONS:
        return Bank(
            faults=[f"It has over the limit of {MAX_QUESTIONS:,} questions. Export it a category at a time."]
        )
    bank = Bank()
    for place, item in enumerate(found, 1):
        try:
            bank.templates += list(_templates(item))
        except LeftOutError as error:
            name = " ".join(item.name.split())[:NAME_CHARACTERS]
            bank.left_out.append(f"Question {place}{f' “{name}”' * bool(name)}: {error}.")
    bank.templates = list({each.id: each for each in bank.templates}.values())
    return bank


def _templates(item: Found) -> Iterator[Template]:
    questions, feedback = item.read(), ""
    if not questions or not all(question.text.strip() for question in questions):
        raise LeftOutError("it has no wording")
    with suppress(LeftOutError):  # Feedback with a picture costs only the feedback.
        feedback = item.feedback() if len(questions) == 1 else ""  # It would answer the other parts.
    for question in questions:
        yield Imported(
            id=_id(question),
            question=question.text,
            key=question.keys[0],
            also=question.keys[1:],
            options=question.options,
            solution=f"The answer is {question.answer.removesuffix('.')}.\n\n{feedback}",
            topic=item.topic,
            difficulty=1,
            marks=2,
        )


def _id(question: Question) -> str:
    """From its content, so that it outlasts a new export, and is the same in both of Canvas's copies."""
    return sha256(repr((question.text, question.options, question.keys)).encode()).hexdigest()[:16]
