import sqlite3
from contextlib import closing
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.flashcards.anki import anki_package
from agents_lib.understanding.intents import Flashcards
from tests.practice.conftest import BIRDS
from tests.practice.student import Student


def front(finding):
    return finding.detail["flashcard"]["statement"]


def test_a_card_is_turned_before_it_is_graded_and_cites_its_notes(birder):
    dealt = birder.does(Flashcards(count=2))
    assert "lift" in front(dealt) and "upward" not in dealt.model_dump_json()
    turned = birder.send("the force that pushes a wing up")
    assert "upward force" in turned.text and turned.citations[0].path == "Lecture 1 - Flight.md"
    assert birder.progress.cards() == {}
    assert "drag" in front(birder.send("good"))
    assert len(birder.progress.cards()) == 1 and birder.scores() == []


def test_a_forgotten_card_comes_round_again_and_is_due_sooner(birder):
    birder.does(Flashcards(count=2))
    for text in ("flip", "again", "flip"):
        birder.send(text)
    birder.send("easy", cut_off=True)
    assert "lift" in front(birder.send("easy"))
    birder.send("flip")
    assert birder.send("hard").awaits is None
    assert birder.does(Flashcards(wants="due")).detail["flashcard"] is None
    birder.now += timedelta(days=3)
    due = birder.does(Flashcards(wants="due"))
    assert "lift" in front(due) and due.detail["left"] == 1


def test_a_card_that_is_locked_while_in_the_pile_is_passed_over(birder):
    assert "flyway" in front(birder.does(Flashcards(), lectures=[2]))
    birder.library.lock("Lecture 2*")
    assert "summer" not in birder.send("flip").model_dump_json()


@pytest.mark.parametrize("locked", [False, True])
def test_the_anki_deck_has_each_open_card_as_text(make_library, tmp_path, locked):
    note = "Definition (syrinx). The syrinx is the organ, with $f = 1/T$, that sings [sound:x] to mates & rivals."
    student = Student(make_library(BIRDS | {"Lecture 3 - Song.md": note}), tmp_path)
    if locked:
        student.library.lock("Lecture 2*")
    package = ZipFile(BytesIO(anki_package(catalogue_of(student.library, None), student.now)))
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(package.read("collection.anki2"))
        fields = [row[0] for row in database.execute("select flds from notes")]
    assert len(fields) == 5 - locked and any("flyway" in each for each in fields) != locked
    [song] = [each for each in fields if "syrinx" in each]
    assert r"\(f = 1/T\)" in song and "&amp; rivals" in song and "[sound:" not in song


def test_cards_that_only_come_near_a_topic_are_not_dealt_as_cards_on_it(birder):
    on_it, near = (birder.does(Flashcards(), topic=each) for each in ("drag", "gull"))
    assert "drag" in front(on_it) and "Flight" not in on_it.text.partition("left")[0]
    assert "Flashcards on Flight" in near.text
