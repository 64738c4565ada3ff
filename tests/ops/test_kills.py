from unittest.mock import patch

import pytest

from agents_lib.stores.threads.store import ThreadStore
from eval.faults.kills import KINDS, check_again, run_kills
from eval.faults.school import COURSE, enrol, found_school, free_slots
from eval.faults.workloads import Booking, Chat
from tutor_app.settings import Settings


def test_a_few_seeded_kills_lose_and_double_nothing(tmp_path):
    settings = Settings(home=tmp_path / "home")
    kills = list(run_kills(settings, kills=len(KINDS), seed=0))
    check_again(settings, kills)
    assert [(kill.kind, kill.faults) for kill in kills] == [(kind, []) for kind in KINDS]


def test_the_checks_see_a_lost_booking_and_a_doubled_turn(new_home):
    found_school(home := new_home())
    booking, chat = Booking("booker"), Chat("talker")
    for workload in (booking, chat):
        workload.prepare(home)
        workload.take(home, 0)
        assert workload.may_be_left(workload.found(home), confirmed=1)
    home.campus.bookings.cancel(booking.student, booking.slots[0])
    home.tutor.ask(chat.script[0][0], chat.student, COURSE, chat.name)
    assert not any(workload.may_be_left(workload.found(home), confirmed=1) for workload in (booking, chat))


def dying_before_the_reply(home, message, student, thread):
    """The turn's work and its checkpoint are stored, and its reply is not."""
    with patch.object(ThreadStore, "logging", side_effect=SystemExit), pytest.raises(SystemExit):
        home.tutor.ask(message, student, COURSE, thread)


def test_a_message_sent_again_after_its_reply_was_lost_counts_once(new_home):
    found_school(home := new_home())
    chat = Chat("talker")
    chat.prepare(home)
    for step, (message, _) in enumerate(chat.script):
        dying_before_the_reply(home, message, chat.student, chat.name)
        chat.take(home, step)
        assert chat.found(home) == chat.expected(step + 1)


def test_a_yes_does_not_approve_a_question_that_was_never_shown(new_home):
    found_school(home := new_home())
    ada = enrol(home, "ada")
    free_slots(home, 1)
    home.tutor.ask("Book a session with a tutor", ada, COURSE, "t")
    dying_before_the_reply(home, "the first one", ada, "t")
    assert home.tutor.ask("yes please", ada, COURSE, "t").pending_approval
    assert not home.campus.bookings.upcoming(ada)
    home.tutor.ask("yes", ada, COURSE, "t")
    assert home.campus.bookings.upcoming(ada)
