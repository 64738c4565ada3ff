from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from threading import Event

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core_lib.database import open_database
from core_lib.errors import UserError
from core_lib.identity import OPERATOR, Caller
from tests.serving import wait_until
from tutor_app.access import tables
from tutor_app.access.capacity import Lane
from tutor_app.access.credentials import Credentials
from tutor_app.access.errors import OverloadedError, RateLimitError, SignInError
from tutor_app.access.rates import Rate, Rates
from tutor_app.imports import runner

ANN, BOB = Caller(role="student", id="ann"), Caller(role="student", id="bob")


class Clock:
    now = datetime(2027, 3, 1, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def engine(tmp_path):
    return open_database(f"sqlite:///{tmp_path}/tutor.db")


@pytest.fixture
def credentials(engine, clock):
    return Credentials(engine, clock)


def test_a_token_is_stored_hashed_and_expires(credentials, clock, tmp_path):
    token = credentials.issue(ANN, timedelta(days=1))
    assert credentials.authenticate(token) == ANN
    assert not any(
        token.encode() in file.read_bytes() for file in (tmp_path / "tutor.db", tmp_path / "tutor.db-wal")
    )
    clock.now += timedelta(days=1)
    with pytest.raises(SignInError, match="expired"):
        credentials.authenticate(token)


def test_revoking_a_person_spares_a_teacher_with_the_same_id(credentials):
    namesake = Caller(role="staff", id="ann")
    token, link, teachers = (
        credentials.issue(ANN),
        credentials.issue(ANN, kind="link"),
        credentials.issue(namesake),
    )
    assert credentials.revoke_all(ANN) == 2
    for use in (lambda: credentials.authenticate(token), lambda: credentials.redeem(link)):
        with pytest.raises(SignInError):
            use()
    assert credentials.authenticate(teachers) == namesake


def test_a_link_is_no_token_and_is_spent_once(credentials):
    code = credentials.issue(ANN, kind="link")
    with pytest.raises(SignInError):
        credentials.authenticate(code)

    def redeem(_):
        with suppress(SignInError):
            return credentials.redeem(code)

    with ThreadPoolExecutor(8) as racers:
        (token,) = filter(None, racers.map(redeem, range(8)))
    assert credentials.authenticate(token) == ANN


def test_the_operator_has_no_credential(credentials):
    with pytest.raises(UserError, match="student or teacher"):
        credentials.issue(OPERATOR)


def test_workers_share_each_persons_rate(engine, clock):
    one, other, rate = Rates(engine, clock), Rates(engine, clock), Rate(2, "requests")
    one.count(ANN, rate)
    clock.now += timedelta(seconds=20)
    other.count(ANN, rate)
    with pytest.raises(RateLimitError, match=r"2 requests a minute\. Try again in 40 seconds"):
        one.count(ANN, rate)
    one.count(BOB, rate)
    clock.now += timedelta(seconds=40)
    one.count(ANN, rate)


def test_a_lane_does_not_begin_what_has_waited_too_long():
    lane, began = Lane(patience=-1), []
    with pytest.raises(OverloadedError):
        lane.submit(lambda: began.append(True)).result()
    assert not began


@pytest.mark.parametrize(("burst", "taken"), [(60, 10), (0, 4)])
def test_a_lane_queues_a_burst_and_not_a_lasting_overload(burst, taken):
    lane, free = Lane(threads=4, waiting=6, burst=burst), Event()
    try:
        held = [lane.submit(free.wait) for _ in range(taken)]
        with pytest.raises(OverloadedError):
            lane.submit(free.wait)
    finally:
        free.set()
    assert all(each.result(timeout=30) for each in held)


def test_work_that_is_stuck_does_not_hold_up_a_lane():
    lane, free = Lane(), Event()
    stuck = [lane.submit(free.wait) for _ in range(4)]
    try:
        assert lane.submit(lambda: "answered").result(timeout=30) == "answered"
        assert not any(each.done() for each in stuck)
    finally:
        free.set()


def test_any_worker_sees_an_import_and_notices_that_it_died(engine, clock):
    one, other, finish = runner.Imports(engine, clock), runner.Imports(engine, clock), Event()

    def work(progress):
        progress("Reading", 1, 4)
        finish.wait()
        return runner.Outcome(["b.pdf is empty."], news=[])

    one.start("physics", work)
    wait_until(lambda: other.latest("physics").done == 1)
    with pytest.raises(runner.ImportRunningError):
        other.start("physics", work)
    much_later = runner.Imports(engine, lambda: clock.now + 2 * runner.SILENCE)
    assert much_later.latest("physics").problems == [runner.CUT_OFF]
    finish.set()
    wait_until(lambda: other.latest("physics").state == "done")
    assert other.latest("physics").problems == ["b.pdf is empty."]


@pytest.mark.parametrize(
    ("store", "metadata"), [(Credentials, tables.metadata), (runner.Imports, runner.metadata)]
)
def test_migrations_match_the_tables(engine, clock, store, metadata):
    store(engine, clock)
    options = {"include_name": lambda name, *_: not (name or "").endswith("_version")}
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
