from agents_lib.model import Model, ModelError
from rag_lib.course import Course
from rag_lib.self_query import ProposedFilter, Proposer

LISTED_CHARACTERS = 1200


def model_proposer(model: Model) -> Proposer:
    def propose(wording: str, course: Course) -> ProposedFilter | None:
        share = LISTED_CHARACTERS // max(1, len(course.lectures))
        lectures = "\n".join(f"{number}. {topic[:share]}" for number, topic in course.lectures.items())
        try:
            return model.decide("filters", ProposedFilter, lectures=lectures, wording=wording)
        except ModelError:
            return None  # The query stays marked unsure, and the student is told.

    return propose
