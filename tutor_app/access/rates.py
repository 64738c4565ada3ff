"""Rate limits, counted in the database so that they hold across workers."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

import sqlalchemy as sa

from core_lib.clock import Clock
from core_lib.database import migrate, writing
from core_lib.identity import Caller
from tutor_app.access.errors import RateLimitError
from tutor_app.access.tables import rates

KEPT = timedelta(days=1)  # Anyone can make a new subject, by typing an address.
_OWN = rates.c.subject == sa.bindparam("whose")
_READ, _UPDATE = rates.select().where(_OWN), rates.update().where(_OWN)
_FORGET = rates.delete().where(rates.c.since < sa.bindparam("before"))


@dataclass(frozen=True)
class Rate:
    most: int
    things: str
    minutes: int = 1


class Rates:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "tutor_app.access")
        self._engine, self._clock = engine, clock

    def count(self, caller: Caller, rate: Rate) -> None:
        """Count one more, or refuse it. A window opens with the first, and closes `rate.minutes` later."""
        subject, now, window = f"{rate.things} {caller.key}", self._clock(), timedelta(minutes=rate.minutes)
        own = {"whose": subject}
        with writing(self._engine, f"rate {subject}", durable=False) as connection:
            row = connection.execute(_READ, own).first()
            if row is None:
                connection.execute(_FORGET, {"before": now - KEPT})
                connection.execute(rates.insert(), {"subject": subject, "since": now, "used": 1})
            elif not row.since - window < now < row.since + window:
                connection.execute(_UPDATE, own | {"since": now, "used": 1})
            elif row.used < rate.most:
                connection.execute(_UPDATE, own | {"used": row.used + 1})
            else:
                span = "a minute" if rate.minutes == 1 else f"in {rate.minutes} minutes"
                wait = ceil((row.since + window - now).total_seconds())
                raise RateLimitError(f"You have reached the limit of {rate.most} {rate.things} {span}.", wait)
