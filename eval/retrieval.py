"""The retrieval experiment: systems and questions in, a row of scores for each pair out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from time import perf_counter

import pandas as pd
from langchain_core.documents import Document

from eval import metrics
from eval.metrics import Found
from eval.questions import Question, check_places
from rag_lib.course import Course
from rag_lib.ranking import Ranker
from rag_lib.retriever import CourseRetriever
from rag_lib.seams.search import MakeRetriever, Retriever
from tutor_app.own_parts import own_search

Search = Callable[[str], list[Found]]

DEPTH = 30  # Enough of the smallest chunks to fill the budget.
BUDGET = 3000  # Characters of context: two of the plain recipe's chunks.
PLAIN, TUTOR = "plain recipe", "tutor"

_NO_WORDS = {"sentence": 0, "passage": 0, "stressed": 0, "document": 0, "phrases": 0}
ABLATIONS = {
    "no cosine": Ranker(dense=0),
    "no words": Ranker(dense=1, pooled=False, **_NO_WORDS),  # type: ignore[arg-type]
    "no best sentence": Ranker(sentence=0),
    "no bold terms": Ranker(stressed=0),
    "no document scores": Ranker(document=0, phrases=0),
    "no pooling": Ranker(pooled=False),
}


def evaluate(
    systems: Mapping[str, Search], questions: Sequence[Question], budget: int = BUDGET
) -> pd.DataFrame:
    """`ms` is the wall time of one search. Systems share a question's embedding, which the first pays for."""
    for search in systems.values():
        if isinstance(search, TutorSearch):
            check_places(questions, search.course)
    rows = []
    for question in questions:
        for system, search in systems.items():
            began = perf_counter()
            found = search(question.question)
            milliseconds = 1000 * (perf_counter() - began)
            rows.append(
                {
                    "system": system,
                    "id": question.id,
                    "split": question.split,
                    "filtered": bool(question.filters),
                    "hit@1": metrics.hit_at(1, question, found),
                    "hit@5": metrics.hit_at(5, question, found),
                    "MRR": metrics.reciprocal_rank(question, found),
                    "nDCG": metrics.ndcg(question, found),
                    "recall": metrics.recall_within(budget, question, found),
                    "answer words": metrics.answer_words_within(budget, question, found),
                    "ms": milliseconds,
                }
            )
    return pd.DataFrame(rows)


@dataclass(frozen=True)
class TutorSearch:
    course: Course
    filters: bool

    def __call__(self, text: str) -> list[Found]:
        retriever = CourseRetriever(course=self.course, k=DEPTH)
        hits = retriever.search(text).hits if self.filters else self.course.search(text, DEPTH)
        return [Found(hit.document.path, hit.chunk.page, hit.chunk.text) for hit in hits]


def tutor_search(
    course: Course, ranker: Ranker | MakeRetriever | Retriever | None = None, *, filters: bool = True
) -> Search:
    """What `tutor search` runs, with another ranker or retriever, or with a question's filters left as mere words."""
    course = copy(course)
    course.ranker = own_search(ranker, None) if ranker else course.ranker
    return TutorSearch(course, filters)


def as_found(documents: Iterable[Document]) -> list[Found]:
    return [Found(each.metadata["path"], each.metadata.get("page"), each.page_content) for each in documents]


def open_paths(course: Course) -> list[str]:
    return [document.path for document in course.documents()]
