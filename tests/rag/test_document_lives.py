"""Whatever is done to a course, and in whatever order: only a release opens, and what is said is true."""

import random
import re
import shutil
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import count, starmap
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from types import SimpleNamespace

import numpy as np
import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from core_lib.database import open_database
from core_lib.errors import UserError
from rag_lib.embeddings import Embedder
from rag_lib.file_states import news
from rag_lib.ingest import intake
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.workers import read_source
from rag_lib.library import Library

NAMES = [
    "Lectures/Lecture 1",
    "Lectures/Lecture 2",
    "Homework/hw1",
    "Solutions/hw1",
    "Exams/Midterm 2026",
    "misc/notes",
    "notes",
    "Lecture 1 v2",
]
PATHS = st.builds(str.__add__, st.sampled_from(NAMES), st.sampled_from([".md", ".txt"]))
CORRECTIONS = [
    {"numbers": (7,)},
    {"category": "other"},
    {"category": "exam"},
    {"is_solution": True},
    {"is_solution": False},
    {"skip": True},
    {"skip": False},
]
PICK = st.integers(0, 60)
MARK = re.compile(r"mark\d+")


class NoVectors(Embedder):
    """Nothing here searches, and Chroma would take most of the time."""

    name, lost = "none", frozenset()

    def encode(self, texts):
        return np.zeros((len(texts), 1), np.float32)

    def holds(self, name):
        return True

    def discard(self, course, keep=()):
        pass

    @contextmanager
    def revise(self, course, name):
        yield "none", SimpleNamespace(keep_only=id, add=id)


def written(marks):
    """A paragraph for each mark, in words that no other has."""

    def paragraph(mark):
        letters = random.Random(mark)
        words = ("".join(letters.choices("bdfgkmprtvzaeiou", k=7)) for _ in range(10))
        return f"{mark} {' '.join(words)}."

    return "\n\n".join(map(paragraph, marks)).encode()


class Lives(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.now = Path(mkdtemp()), datetime(2027, 3, 1, tzinfo=UTC)
        self.folder = self.root / "course"
        self.engine = open_database(sa.URL.create("sqlite", database=str(self.root / "tutor.db")))
        self.library = Library(self.engine, NoVectors(), NoVectors(), clock=lambda: self.now)
        self.marks = (f"mark{number}" for number in count())
        self.versions = []  # Every text that there has been, since an instructor keeps old copies.
        self.never_closed = {}  # The marks of each document that was open when last seen, and may come back.
        self.withheld = {}  # Each withheld mark, and when a release opens it.

    def teardown(self):
        self.engine.dispose()
        shutil.rmtree(self.root)

    def fresh(self):
        self.versions.append([next(self.marks) for _ in range(6)])
        return written(self.versions[-1])

    def edited(self, marks, how):
        kept = marks[1:] if how == "cut" and len(marks) > 4 else marks
        self.versions.append([*kept, *([next(self.marks)] if how == "grown" and len(marks) < 9 else [])])
        return written(self.versions[-1])

    def put(self, path, data):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(data)

    def on_disk(self, pick):
        files = sorted(file for file in self.folder.rglob("*") if file.is_file())
        return files[pick % len(files)]

    def listed(self, pick):
        states = self.library.files()
        return states[pick % len(states)]

    def texts(self, unlocked=False):
        course = self.library.course(unlocked=unlocked)
        return {each.path: MARK.findall(course.original(each.path).decode()) for each in course.documents()}

    def readable(self):
        return {mark for marks in self.texts().values() for mark in marks}

    def changing(self, change):
        before, texts = self.library.files(), self.texts(unlocked=True)
        with suppress(UserError):
            change()
            self.check_news(before, texts)
            return True
        assert self.library.files() == before, "what is refused changes nothing"
        return False

    def check_news(self, before, texts):
        after, shown, everything = self.library.files(), self.texts(), self.texts(unlocked=True)
        said = news(before, after)
        for sentence in said:
            path = re.match(r".*?\.(md|txt)", sentence)[0]
            if "locked" in sentence or "not shown" in sentence:
                assert path not in shown, sentence
            elif "no longer" not in sentence:
                assert path in shown, sentence
        for path, marks in everything.items():
            if before and texts.get(path) != marks:
                assert any(sentence.startswith(path) for sentence in said), f"{path} changed without a word"

    @initialize(paths=st.lists(PATHS, min_size=2, max_size=4, unique=True))
    def start(self, paths):
        for path in paths:
            self.put(path, self.fresh())
        self.library.ingest(self.folder)

    @rule()
    def scan(self):
        self.changing(lambda: self.library.ingest(self.folder))

    @rule(path=PATHS)
    def write(self, path):
        self.put(path, self.fresh())
        self.scan()

    @rule(pick=PICK, how=st.sampled_from(["cut", "grown"]), scans=st.booleans())
    def edit(self, pick, how, scans):
        file = self.on_disk(pick)
        file.write_bytes(self.edited(MARK.findall(file.read_text()), how))
        if scans:
            self.scan()

    @rule(pick=PICK, path=PATHS, keeps=st.booleans())
    def move_or_copy(self, pick, path, keeps):
        file = self.on_disk(pick)
        data = file.read_bytes()
        if not keeps:
            file.unlink()
        self.put(path, data)
        self.scan()

    @rule(pick=PICK)
    def unlink(self, pick):
        if self.on_disk(0) != self.on_disk(1):
            self.on_disk(pick).unlink()
            self.scan()

    @rule(pick=PICK, path=PATHS, how=st.sampled_from(["same", "cut", "grown"]), bare=st.booleans())
    def upload_a_version(self, pick, path, how, bare):
        data = self.edited(self.versions[pick % len(self.versions)], how)
        self.changing(lambda: self.library.add(PurePosixPath(path).name if bare else path, data))

    @precondition(lambda self: self.library.course_names() and self.library.files())
    @rule(pick=PICK, name=st.sampled_from(["new.md", "new.txt"]))
    def replace(self, pick, name):
        state, old = self.listed(pick), self.texts(unlocked=True).get(self.listed(pick).entry.path)
        data = self.edited(old, "grown") if old and len(old) < 9 else self.fresh()
        if self.changing(lambda: self.library.add(name, data, replaces=state.entry.path)) and old:
            assert self.versions[-1] in self.texts(unlocked=True).values(), "the new version is in use"
            assert state.locked <= (self.versions[-1] not in self.texts().values())

    @precondition(lambda self: self.library.course_names() and self.library.files())
    @rule(pick=PICK, stated=st.sampled_from(CORRECTIONS))
    def correct(self, pick, stated):
        state = self.listed(pick)
        self.changing(lambda: self.library.correct(Correction(match=state.entry.path, **stated)))
        if stated == {"skip": True} and state.is_in_use:
            assert state.document_id not in {
                each.id for each in self.library.course(unlocked=True).documents()
            }

    @precondition(lambda self: self.library.course_names() and self.library.files())
    @rule(pick=PICK)
    def delete(self, pick):
        state, before, removed = self.listed(pick), {each.entry.path for each in self.library.files()}, []
        self.changing(lambda: removed.extend(self.library.remove(state.entry.path)))
        assert before - {each.entry.path for each in self.library.files()} == set(removed)
        assert state.is_in_use or removed == [state.entry.path]

    @precondition(lambda self: self.library.course_names() and self.library.files())
    @rule(pick=PICK, by=st.sampled_from(["path", "name", "id"]))
    def lock(self, pick, by):
        state, before = self.listed(pick), self.texts()
        patterns = {
            "path": state.entry.path,
            "name": PurePosixPath(state.entry.path).name,
            "id": state.document_id,
        }
        said = {each.entry.path for each in self.library.lock(patterns[by])}
        assert state.entry.path in said
        assert set(self.texts()) == set(before) - said

    @precondition(lambda self: self.library.course_names() and self.library.files())
    @rule(pick=PICK, later=st.booleans())
    def release(self, pick, later):
        starts, before = self.now + timedelta(days=later), set(self.texts())
        said = self.library.release(self.listed(pick).entry.path, starts=starts if later else None)
        paths, everything = {each.entry.path for each in said}, self.texts(unlocked=True)
        assert set(self.texts()) == (before - paths if later else before | (paths & everything.keys()))
        released = {each.entry.key for each in said}
        for marks in self.versions:
            if any(key.startswith(sha256(written(marks)).hexdigest()[:32]) for key in released):
                for mark in self.withheld.keys() & marks:
                    self.withheld[mark] = min(starts, self.withheld[mark] or starts)

    @rule()
    def wait(self):
        self.now += timedelta(days=1)

    @invariant()
    def only_a_release_opens(self):
        if not self.library.course_names():
            return
        readable, shown = self.readable(), self.texts()
        self.withheld = {mark: at for mark, at in self.withheld.items() if not at or self.now < at}
        assert not readable & self.withheld.keys()
        everything = self.texts(unlocked=True)
        assert {s.entry.path for s in self.library.files() if s.is_in_use and not s.locked} == set(shown)
        for state in self.library.files():
            if state.locked:
                self.never_closed.pop(state.document_id, None)
            elif state.is_in_use:
                self.never_closed[state.document_id] = shown[state.entry.path]
        public = {mark for marks in self.never_closed.values() for mark in marks}
        for state in self.library.files():
            for mark in set(everything.get(state.entry.path, ())) - public:
                self.withheld.setdefault(mark, state.opens)


def test_any_sequence_of_changes(monkeypatch):
    # In this process: the thousands of tiny files would spend their time on the way to a worker.
    monkeypatch.setattr(intake, "read_all", lambda files: starmap(read_source, files))
    # Shrinking a failure would take minutes.
    limits = settings(
        phases=[Phase.generate],
        max_examples=25,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Lives, settings=limits)
