from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.booking.when import read_when
from agents_lib.booking.wishes import home_zone, read_wishes
from campus_lib.records.models import Teacher
from core_lib.errors import UserError
from tests.campus.world import NOW, at

TEACHERS = [Teacher(id="okafor", name="Miriam Okafor"), Teacher(id="nair", name="Priya Nair")]
# Monday 15 March 2027 is today.
TIMES = {
    "mon": at(15, 18),
    "tue": at(16, 9),
    "thu-am": at(18, 10),
    "thu-pm": at(18, 15),
    "sat": at(20, 12, 30),
    "next-mon": at(22, 14),
}


def admitted(when):
    return " ".join(name for name, moment in TIMES.items() if when.admits(moment))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Thursday afternoon", "thu-pm"),
        ("thurs morning", "thu-am"),
        ("thrusday at 3", "thu-pm"),
        ("THU 15:00", "thu-pm"),
        ("3pm", "thu-pm"),
        ("3-4 p.m.", "thu-pm"),
        ("at ten o'clock", "thu-am"),
        ("half past twelve", "sat"),
        ("tomorow", "tue"),
        ("tonight", "mon"),
        ("this evening", "mon"),
        ("next Monday", "next-mon"),
        ("Monday next week", "next-mon"),
        ("in 3 days", "thu-am thu-pm"),
        ("at the weekend", "sat"),
        ("Tuesday or Saturday", "tue sat"),
        ("18 March at 10", "thu-am"),
        ("March 22nd", "next-mon"),
        ("2027-03-18T15:00", "thu-pm"),
        ("the 20th", "sat"),
        ("18/3", "thu-am thu-pm"),
        ("after 2 this week", "mon thu-pm"),
        ("before noon", "tue thu-am"),
        ("between 12 and 3", "sat next-mon"),
        ("after Thursday", "sat next-mon"),
        ("not Monday or Thursday", "tue sat"),
        ("I can't do mornings", "mon thu-pm sat next-mon"),
        ("no, Tuesday", "tue"),
        ("no Tuesday is better", "tue"),
        ("Friday", ""),
    ],
)
def test_days_and_times(words, expected):
    assert admitted(read_when(words, NOW)[0]) == expected


@pytest.mark.parametrize("words", ["may I book", "lecture 3", "for 30 minutes", "monopoly", "sundry costs"])
def test_words_that_name_no_time(words):
    assert not read_when(words, NOW)[0]


@pytest.mark.parametrize(
    ("message", "intent", "position", "topic"),
    [
        ("the second one", None, 2, ""),
        ("2", None, 2, ""),
        ("I'll take the last one please", "book", -1, ""),
        ("number three", None, 3, ""),
        ("book the earliest slot for help with homework 2", "book", 1, "homework 2"),
        ("Book a session on second order systems", "book", None, "second order systems"),
        ("book a tutor on Thursday to go over phase shift and delay", "book", None, "phase shift and delay"),
        ("can I book an hour about the first law for tomorrow?", "book", None, "the first law"),
        ("book a session on climate change with Priya", "book", None, "climate change"),
        ("book a session on the demand for money", "book", None, "the demand for money"),
        ("book a slot for me for 30 minutes", "book", None, ""),
        ("what times are free?", "browse", None, ""),
        ("when is my session?", "list", None, ""),
        ("what did I book?", "list", None, ""),
        ("I can't make it tomorrow", "cancel", None, ""),
        ("don't cancel it", "leave", None, ""),
        ("no email", None, None, ""),
    ],
)
def test_one_wish(message, intent, position, topic):
    (wish,) = read_wishes(message, NOW, TEACHERS)
    assert (wish.intent, wish.target.position, wish.topic) == (intent, position, topic)


@pytest.mark.parametrize(
    "message",
    [
        "move Tuesday to Thursday afternoon",
        "I need to reschedule my session from tomorrow to thu 3pm",
        "I can't make Tuesday, can we move it to Thursday at 3?",
    ],
)
def test_a_move_has_a_source_and_a_target(message):
    (wish,) = read_wishes(message, NOW, TEACHERS)
    assert (wish.intent, admitted(wish.source.when), admitted(wish.target.when)) == ("move", "tue", "thu-pm")


@pytest.mark.parametrize(
    "message",
    [
        "cancel Tuesday because I have an exam on Thursday",
        "Cancel Tuesday, I have an exam on Thursday",
        "cancel tomorrow and tell my tutor that I have an exam on Thursday",
    ],
)
def test_the_days_in_a_note_choose_nothing(message):
    (wish,) = read_wishes(message, NOW, TEACHERS)
    assert (admitted(wish.target.when), wish.note) == ("tue", "I have an exam on Thursday")


@pytest.mark.parametrize(
    ("message", "zone"),
    [
        ("I'm in New York", "America/New_York"),
        ("my timezone is asia/beirut", "Asia/Beirut"),
        ("show times in EST please", "America/New_York"),
        ("I'm in trouble", None),
        ("book 3pm London time", None),
    ],
)
def test_a_home_time_zone(message, zone):
    assert getattr(home_zone(message), "key", None) == zone


def test_a_message_past_the_limit_is_refused():
    with pytest.raises(UserError, match="1000 characters"):
        read_wishes("no " * 400, NOW, TEACHERS)


WORDS = """book cancel move to and not no the second one slot 99999999999 #0 Monday at 25:99 13pm in 99 weeks
    31/31 feb 30     because tell her , . on with Priya time email first last between 3 I can't make İ ſat"""


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_message_is_read_without_an_error(message):
    wishes = read_wishes(message, NOW, TEACHERS)
    assert 1 <= len(wishes) <= 4
    assert all(wish.target.when.admits(NOW + timedelta(days=1)) in (True, False) for wish in wishes)
