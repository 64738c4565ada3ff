import pytest

from agents_lib.understanding.amounts import length_in
from agents_lib.understanding.dates import read_when
from tests.campus.world import NOW, at
from tests.reading import read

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
        ("no, Tuesday", "tue"),
        ("no Tuesday is better", "tue"),
        ("between Tuesday and Friday", "tue thu-am thu-pm"),
        ("Friday", ""),
    ],
)
def test_days_and_times(words, expected):
    assert admitted(read_when(words, NOW.date())[0]) == expected


@pytest.mark.parametrize("words", ["may I book", "lecture 3", "for 30 minutes", "monopoly", "sundry costs"])
def test_words_that_name_no_time(words):
    assert not read_when(words, NOW.date())[0]


@pytest.mark.parametrize(
    ("message", "expected"),
    [("not Monday or Thursday", "tue sat"), ("I can't do mornings", "mon thu-pm sat next-mon")],
)
def test_times_that_are_ruled_out(message, expected):
    avoided = read(message, last="slots", now=NOW).target.avoid
    assert (
        " ".join(name for name, at in TIMES.items() if not any(each.admits(at) for each in avoided))
        == expected
    )


@pytest.mark.parametrize(
    ("message", "position", "topic"),
    [
        ("the second one", 2, ""),
        ("2", 2, ""),
        ("I'll take the last one please", -1, ""),
        ("number three", 3, ""),
        ("Book a session on second order systems", None, "second order systems"),
        ("book a session on climate change with Priya", None, "climate change"),
        ("book a slot for me for 30 minutes", None, ""),
    ],
)
def test_a_place_and_a_topic(message, position, topic):
    wish = read(message, last="slots", now=NOW)
    assert (wish.target.position, wish.topic) == (position, topic)


@pytest.mark.parametrize(
    "message",
    [
        "move Tuesday to Thursday afternoon",
        "I need to reschedule my session from tomorrow to thu 3pm",
        "I can't make Tuesday, can we move it to Thursday at 3?",
    ],
)
def test_a_move_has_a_source_and_a_target(message):
    wish = read(message, now=NOW)
    assert (wish.action, admitted(wish.source.when), admitted(wish.target.when)) == ("move", "tue", "thu-pm")


@pytest.mark.parametrize(
    "message",
    ["cancel Tuesday because I have an exam on Thursday", "Cancel Tuesday, I have an exam on Thursday"],
)
def test_the_days_in_a_note_choose_nothing(message):
    wish = read(message, now=NOW)
    assert (admitted(wish.target.when), wish.note) == ("tue", "I have an exam on Thursday")


@pytest.mark.parametrize(
    ("message", "zone"),
    [
        ("I'm in New York", "America/New_York"),
        ("my timezone is asia/beirut", "Asia/Beirut"),
        ("show times in EST please", "America/New_York"),
    ],
)
def test_a_home_time_zone(message, zone):
    assert read(message).zone == zone


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("three hours", 180),
        ("an hour and a half", 90),
        ("two and a half hours", 150),
        ("half an hour", 30),
        ("forty-five minutes", 45),
        ("one hundred and ten mins", 110),
        ("a two-hour plan", 120),
        ("an hour and a quarter", 75),
        ("1,5h", 90),
        ("2h30", 150),
        ("1 hour and 15 minutes", 75),
        ("a 90-min session", 90),
        ("lecture 3, I am behind", None),
    ],
)
def test_lengths(text, minutes):
    assert length_in(text).minutes == minutes
