"""Notices and pinned answers, whose SQL must hold on both databases."""

from datetime import timedelta

import pytest
import sqlalchemy as sa

from agents_lib.stores.escalation.desk import Desk
from agents_lib.stores.escalation.notes import Note
from agents_lib.stores.escalation.pins import Pins
from campus_lib.campus import Campus
from core_lib.database import open_database, version_table_of
from core_lib.identity import OPERATOR
from tests.campus.world import ADA, NOW, OKAFOR, Clock, offer, populate


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request, tmp_path):
    on_server = request.param == "postgresql"
    url = (
        request.getfixturevalue("postgres").new_database() if on_server else f"sqlite:///{tmp_path}/tutor.db"
    )
    yield (opened := open_database(url))
    opened.dispose()


def test_a_notice_is_kept_and_seen(engine, tmp_path):
    campus = populate(Campus(engine, tmp_path, Clock()))
    assert "inbox" in campus.bookings.book(ADA, offer(campus, NOW + timedelta(days=1), OPERATOR)).text
    campus.notices.mark_seen(OKAFOR, [notice.id for notice in campus.notices.of(OKAFOR)])
    assert [notice.seen for notice in campus.notices.of(OKAFOR, seen=True)] == [True]


def test_a_pin_from_before_notes_had_pins_follows_its_answer_if_it_is_surely_its_own(engine):
    parts = engine, Clock(), lambda caller, course: "signals"
    desk, pins = Desk(*parts), Pins(*parts)
    answers = {"Where is the lab?": "Room 1.", "Is the quiz open book?": "Yes.", "Is the lab graded?": "Yes."}
    for question, answer in answers.items():
        note = Note(kind="question", happened=question, checked=[], needed="", trace_id="")
        desk.answer(OKAFOR, desk.file(note, ADA, "signals", "thread").id, answer)
    for question in list(answers)[:2]:
        pins.pin(OKAFOR, None, question, answers[question])
    with engine.begin() as connection:
        for step in (
            "DROP TABLE dismissed_questions",
            "ALTER TABLE escalations DROP COLUMN pin_id",
            f"UPDATE {version_table_of('agents_lib.stores.escalation')} SET version_num = '0001'",
        ):
            connection.execute(sa.text(step))

    desk = Desk(*parts)
    for note in desk.inbox(OKAFOR, answered=True):
        desk.answer(OKAFOR, note.id, "Ask me.")
    assert [pin.answer for pin in pins.of(OKAFOR, None)] == ["Ask me.", "Yes."]
    pins.unpin(OKAFOR, None, pins.of(OKAFOR, None)[0].id)
    assert [note.pin_id for note in desk.inbox(OKAFOR, answered=True)] == [None] * 3
