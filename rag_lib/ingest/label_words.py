"""The words with which people label course files, and what each means."""

from typing import Any

from rag_lib.documents import Category, Term
from rag_lib.ingest import other_languages as other


def _table(**words: str) -> dict[str, Any]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


CERTAIN: dict[str, Category] = _table(
    lecture="lecture lectures lec lect lecs",
    assignment="homework homeworks hw hwk pset psets problemset worksheet worksheets coursework assn asst",
    exam="exam exams examination examinations midterm midterms quiz quizzes resit previouses pastpaper "
    "testbank midsem endsem",
    syllabus="syllabus syllabi coursedescription",
    other="lessonplan",
) | _table(**other.CERTAIN)
DOUBTFUL: dict[str, Category] = _table(
    lecture="slides slide notes note lesson lessons video videos transcript transcripts class session",
    assignment="assignment assignments assign asg sheet sheets exercise exercises problems ps cw lab labs "
    "tutorial tutorials tut tute recitation recitations project projects practical practicals essay essays "
    "activity activities",
    exam="test tests final finals mock mt prelim makeup",
    syllabus="outline schedule calendar policies logistics",
) | _table(**other.DOUBTFUL)
# Amid a topic, as in "Enzyme activity", these give not even a hint.
WEAK = _table(weak="activity activities practical essay essays makeup") | _table(**other.DOUBTFUL)
INITIALS: dict[str, Category] = {"l": "lecture", "a": "assignment"}
CHAPTER = _table(chapter="chapter chapters chap ch", week="week wk day unit module topic") | _table(
    **other.CHAPTER
)
SOLUTION = _table(
    solution="solution solutions soln solns sol sols ans answer answers answerkey markscheme solved "
    f"staffonly {other.SOLUTION} {other.PLAINLY_SOLUTION}",
    doubtful="key keys memo ms worked corrected",
)
# These are never a topic, as "solutions" is in chemistry.
PLAINLY_SOLUTION = _table(
    plain=f"sol sols soln solns answerkey markscheme staffonly {other.PLAINLY_SOLUTION}"
)
# A sheet so marked has its answers. A lecture so marked is still for the class.
FILLED_IN = _table(filled="staffcopy instructor completed answered master")
# A course may count several series of sheets, each from 1.
SERIES = _table(
    homework="homework homeworks hw hwk pset psets problemset ps",
    lab="lab labs practical practicals",
    tutorial="tutorial tutorials tut tute recitation recitations",
    worksheet="worksheet worksheets",
    project="project projects",
    essay="essay essays",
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
    "updated revised all my practice sample model official suggested recommended selected full paper papers question "
    "questions problem handout handouts docs documents files pdf ta instructor teacher student only "
    "spring summer fall autumn winter semester term index main к и по"
)
_STAFF = r"\b(instructor|teacher|tutor|lecturer|ta|staff|marker|grader)['’]?s?['’]?"
PHRASES = other.PHRASES | {
    r"problem[\W_]*sets?|\bp[\W_]sets?": "problemset",
    r"((exam|midterm|final|quiz|test)s?[\W_]+)+(review|revision|prep(aration)?|study guide)\b": "review",
    r"\bfinal[\W_]+(?=(project|essay|report|presentation))": "",
    r"(test|question)[\W_]*banks?": "testbank",
    r"\b(no|without|w/?o)[\W_]*(sol(ution|n)?s?|ans(wers?)?|key)\b": "",
    r"\bkey[\W_]+(terms|concepts|ideas|points|words|dates)": "topics",
    rf"{_STAFF}[\W_]*only": "staffonly",
    rf"{_STAFF}[\W_]*(version|copy|edition|notes|guide|manual)|(mark|grad)ing[\W_]*notes": "staffcopy",
    r"\bw(?=\d\d?(?!\d))": "week ",
    r"home[\W_]+work": "homework",
    r"mid[\W_]+term": "midterm",
    r"past[\W_]*papers?": "pastpaper",
    r"answer[\W_]*keys?": "answerkey",
    r"(mark(ing)?|grading)[\W_]*(schemes?|guides?|keys?)": "markscheme",
    r"(lesson|teaching)[\W_]*plans?": "lessonplan",
    r"(course|module|unit)[\W_]*(descriptions?|outline|info(rmation)?|guide|handbook)": "coursedescription",
}
_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv"
NUMERALS = {
    word: n for words in (_SPELT, _ROMAN) for n, word in enumerate(words.split(), start=1)
} | other.NUMERALS
