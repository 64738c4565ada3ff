from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from agents_lib.practice.progress import Attempt, ProgressStore, tables
from core_lib.database import open_database
from core_lib.errors import UserError
from core_lib.identity import Caller

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
ADA = Caller(role="student", id="ada")


@pytest.fixture
def engine(tmp_path):
    return open_database(f"sqlite:///{tmp_path}/tutor.db")


def progress_on(engine, day=0, caller=ADA, course="signals"):
    return ProgressStore(engine, lambda: START + timedelta(days=day)).of(caller, course)


def attempts(topic, *scores, day=0, hints=0):
    at = START + timedelta(days=day)
    return [
        Attempt(id=f"{topic}/{day}/{n}", problem=f"p{n}", topic=topic, score=score, hints=hints, at=at)
        for n, score in enumerate(scores)
    ]


def test_migrations_match_the_tables(engine):
    progress_on(engine)
    with engine.connect() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": "agents_lib_progress_version"}
        )
        assert compare_metadata(context, tables.metadata) == []


def test_an_attempt_recorded_by_several_workers_counts_once_with_its_last_result(engine):
    progress = progress_on(engine)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(progress.record, attempts("Sampling", 0) * 8))
    progress.record(*attempts("Sampling", 1))
    assert [attempt.score for attempt in progress.attempts()] == [1]


def test_progress_belongs_to_one_learner_in_one_course(engine):
    progress_on(engine).record(*attempts("Sampling", 1))
    progress_on(engine).note_set("p0")
    for other in (
        progress_on(engine, caller=Caller(role="staff", id="ada")),
        progress_on(engine, course="x"),
    ):
        assert (other.topics(), other.problems_set()) == ([], {})


def test_recent_and_unaided_answers_count_most(engine):
    progress = progress_on(engine)
    progress.record(*attempts("Improving", 0, 0, 1, 1), *attempts("Slipping", 1, 1, 0, 0))
    progress.record(*attempts("Unaided", 1, 1, 1), *attempts("Helped", 1, 1, 1, hints=1))
    assert [each.topic for each in progress.topics()] == ["Slipping", "Improving", "Helped", "Unaided"]
    assert [each.topic for each in progress.to_revise()] == ["Slipping", "Improving"]


def test_a_known_topic_comes_back_at_growing_intervals(engine):
    day, gaps = 0, []
    for _ in range(3):
        progress_on(engine, day).record(*attempts("Sampling", 1, day=day))
        [topic] = progress_on(engine, day).topics()
        assert not topic.needs_revision
        gaps.append((topic.review_on - topic.last_practised).days)
        day += gaps[-1]
        assert progress_on(engine, day).to_revise()
    assert 0 < gaps[0] < gaps[1] < gaps[2]


def test_no_review_is_left_until_after_the_exam(engine):
    progress = progress_on(engine, day=3)
    progress.record(*attempts("Sampling", 1), *attempts("Sampling", 1, day=3))
    [before] = progress.topics()
    progress.set_exam_date(date(2027, 3, 8))
    [after] = progress.topics()
    assert before.review_on.date() > date(2027, 3, 8)
    assert after.review_on.date() == date(2027, 3, 7)
    assert after.recall < before.recall


def test_an_exam_date_is_in_the_future(engine):
    progress_on(engine).set_exam_date(date(2027, 3, 8))
    assert progress_on(engine, day=7).exam_date() == date(2027, 3, 8)
    assert progress_on(engine, day=8).exam_date() is None
    with pytest.raises(UserError, match="has passed"):
        progress_on(engine).set_exam_date(date(2027, 2, 1))
