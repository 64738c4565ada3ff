from pathlib import Path

import sqlalchemy as sa

from campus_lib.backends.local import FeedFile, LocalMailbox
from campus_lib.backends.ports import Calendar, Event, Mailer
from campus_lib.booking import store
from campus_lib.booking.bookings import FEED_HISTORY, Bookings
from campus_lib.booking.clearing import Clearing
from campus_lib.booking.mirror import Mirror, event_of
from campus_lib.booking.notices import Notices
from campus_lib.booking.slots import Slots
from campus_lib.delivery.outbox import Outbox
from campus_lib.delivery.post import Post
from campus_lib.policy import Policy
from campus_lib.records.reader import Records
from campus_lib.records.registry import Registry
from campus_lib.tables import slots
from core_lib.clock import Clock, system_clock
from core_lib.database import migrate


class Campus:
    """The whole campus on one database. Each operation takes a `Caller` and checks their access itself.

    With no calendar or mailer, bookings are copied to `folder/calendar.ics` and mail to `folder/mailbox`.
    """

    def __init__(
        self,
        engine: sa.Engine,
        folder: Path,
        clock: Clock = system_clock,
        *,
        policy: Policy | None = None,
        calendar: Calendar | None = None,
        mailer: Mailer | None = None,
    ) -> None:
        migrate(engine, "campus_lib")
        self.engine = engine
        self.clock = clock
        self.policy = policy or Policy()
        self.records = Records(engine, self.policy.zone)
        self.registry = Registry(engine, self.records)
        self.outbox = Outbox(engine, clock)
        mailer = mailer or LocalMailbox(folder / "mailbox")
        self.post = Post(engine, self.policy, self.records, self.outbox, mailer)
        calendar = calendar or FeedFile(folder / "calendar.ics", self._feed_events)
        mirror = Mirror(engine, clock, self.policy, calendar, self.outbox, self.post)
        self.notices = Notices(engine, clock, self.records)
        self.slots = Slots(engine, clock, self.records, mirror, self.notices)
        self.clearing = Clearing(engine, clock, mirror, self.outbox)
        self.bookings = Bookings(engine, clock, self.policy, self.records, mirror, self.notices)

    def _feed_events(self) -> list[Event]:
        with self.engine.connect() as connection:
            found = store.find_bookings(
                connection, store.IS_BOOKED, slots.c.end > self.clock() - FEED_HISTORY
            )
        return [event_of(booking, self.policy) for booking in found]
