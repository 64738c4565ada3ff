"""The words with which people label course files, and what each means."""

from typing import Any

from rag_lib.documents import Category, Term


def _table(**words: str) -> dict[str, Any]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


CERTAIN: dict[str, Category] = _table(
    lecture="lecture lectures lec lect lecs лекция лекции vorlesung",
    assignment="homework homeworks hw hwk pset psets problemset worksheet worksheets coursework "
    "задание задания дз задачи übung",
    exam="exam exams examination examinations midterm midterms quiz quizzes resit previouses pastpaper "
    "экзамен экзамены контрольная зачет зачёт klausur",
    syllabus="syllabus syllabi coursedescription силлабус программа",
    other="lessonplan",
)
DOUBTFUL: dict[str, Category] = _table(
    lecture="slides slide notes note lesson lessons video videos transcript transcripts class session",
    assignment="assignment assignments assign asg sheet sheets exercise exercises problems ps cw lab labs "
    "tutorial tutorials tut recitation recitations project projects",
    exam="test tests final finals mock mt prelim",
    syllabus="outline schedule calendar policies logistics",
)
INITIALS: dict[str, Category] = {"l": "lecture", "a": "assignment"}
CHAPTER = _table(chapter="chapter chapters chap ch глава главы", week="week wk unit module topic неделя тема")
SOLUTION = _table(
    solution="solution solutions soln solns sol sols ans answer answers answerkey markscheme solved "
    "решение решения ответы lösung lösungen",
    doubtful="key keys memo ms worked corrected",
)
TERMS: dict[str, Term] = _table(
    spring="spring sp s", summer="summer su", fall="fall autumn fa f", winter="winter wi w"
)
EXAM_KINDS = _table(
    resit="resit",
    mock="mock practice",
    midterm="midterm midterms mt",
    final="final finals",
    quiz="quiz quizzes",
)
FILLER = _table(
    filler="a and to the of for with in no nr part set past previous old course copy draft v version rev new "
    "updated all my practice sample model official suggested recommended selected full paper papers question "
    "questions problem handout handouts docs documents files pdf ta instructor teacher student only "
    "spring summer fall autumn winter semester term index main к и по"
)
PHRASES = {
    r"problem[\W_]*sets?": "problemset",
    r"(exam|midterm|final|quiz|test)s?[\W_]+(review|revision|prep(aration)?)\b": "review",
    r"home[\W_]+work": "homework",
    r"mid[\W_]+term": "midterm",
    r"past[\W_]*papers?": "pastpaper",
    r"answer[\W_]*keys?": "answerkey",
    r"(mark(ing)?|grading)[\W_]*(schemes?|guides?|keys?)": "markscheme",
    r"(lesson|teaching)[\W_]*plans?": "lessonplan",
    r"(course|module|unit)[\W_]*(descriptions?|outline|info(rmation)?|guide|handbook)": "coursedescription",
    r"\b(hw|homework|exam|quiz|midterm|final|pset)(sol(?:ution|n)?s?|key|ans(?:wers)?)\b": r"\1 \2",
}
_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv"
NUMERALS = {word: n for words in (_SPELT, _ROMAN) for n, word in enumerate(words.split(), start=1)}
