"""How the class has done on each item. It names no student."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean

import sqlalchemy as sa
from pydantic import BaseModel, Field

from agents_lib.practice.progress.tables import attempts, card_reviews


class Results(BaseModel):
    students: int = 0
    answers: int = Field(default=0, description="Each try at each part is one.")
    score: float | None = Field(default=None, description="The mean of the students' means, from 0 to 1.")
    self_marked: int = 0

    def in_words(self) -> str:
        if self.score is None:
            return ""
        own = f", {self.self_marked} self-marked" * bool(self.self_marked)
        answers, students = f"answer{'s' * (self.answers > 1)}", f"student{'s' * (self.students > 1)}"
        return f"{self.score:.0%} right in {self.answers} {answers} by {self.students} {students}{own}"


def results_by(item: Callable[[str], str], engine: sa.Engine, course: str) -> dict[str, Results]:
    """`item` gives what a problem's id counts towards. Staff who try a question are left out."""
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    own: Counter[str] = Counter()
    marked = sa.select(attempts.c.problem, attempts.c.learner, attempts.c.score, attempts.c.self_marked)
    known = sa.case((card_reviews.c.grade == "again", 0.0), else_=1.0)
    graded = sa.select(card_reviews.c.card, card_reviews.c.learner, known, sa.true())
    with engine.connect() as connection:
        for query, table in ((marked, attempts), (graded, card_reviews)):
            students = query.where(table.c.course == course, ~table.c.learner.startswith("staff:"))
            for problem, learner, score, self_marked in connection.execute(students):
                scores[item(problem)][learner].append(score)
                own[item(problem)] += self_marked
    return {
        name: Results(
            students=len(by_learner),
            answers=sum(map(len, by_learner.values())),
            score=fmean(map(fmean, by_learner.values())),
            self_marked=own[name],
        )
        for name, by_learner in scores.items()
    }
