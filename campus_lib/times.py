"""Time zones, wall-clock times, and how a time is shown."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from core_lib.errors import UserError

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@cache
def _zone_names() -> dict[str, str]:
    """Each zone under its own name and, where no other zone's claims it first, under its city's."""
    names = sorted(available_timezones(), key=lambda name: (name.count("/"), name), reverse=True)
    cities = {name.rpartition("/")[2].casefold(): name for name in names if not name.startswith("Etc/")}
    return cities | {name.casefold(): name for name in names}


def find_zone(name: str) -> ZoneInfo | None:
    """The zone called "America/New_York" or "new york"."""
    found = _zone_names().get(name.strip().casefold().replace(" ", "_"))
    return ZoneInfo(found) if found else None


def zone_named(name: str) -> ZoneInfo:
    if zone := find_zone(name):
        return zone
    raise UserError(f"{name!r} is not a time zone. Use a name such as Europe/London or America/New_York.")


def moment_in(zone: ZoneInfo, moment: datetime) -> datetime:
    """The moment in UTC. Without an offset it is read off the clocks in `zone`, which must show it once."""
    if not 1970 < moment.year < 3000:
        raise UserError(f"The year {moment.year} is out of range. Check the date.")
    if moment.tzinfo:
        return moment.astimezone(UTC)
    first, second = (moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    shown = f"{moment:%Y-%m-%d %H:%M}"
    if first.astimezone(UTC) > second.astimezone(UTC):
        raise UserError(f"{shown} does not exist in {zone}: the clocks go forward then. Choose another time.")
    if first.utcoffset() != second.utcoffset():
        raise UserError(
            f"{shown} comes twice in {zone}: the clocks go back then. "
            f"Write {first.isoformat()} or {second.isoformat()}."
        )
    return first.astimezone(UTC)


def weekly(zone: ZoneInfo, first: datetime, weeks: int) -> list[datetime]:
    """`first`, and the same time on the clocks of `zone` in each week after it."""
    start = moment_in(zone, first)
    wall = start.astimezone(zone).replace(tzinfo=None)
    return [start, *(moment_in(zone, wall + timedelta(weeks=week)) for week in range(1, weeks))]


def show_span(start: datetime, end: datetime, zone: tzinfo | None) -> str:
    """Such as "Tuesday 23 March 2027, 14:00–15:00"."""
    start, end = start.astimezone(zone), end.astimezone(zone)
    return f"{WEEKDAYS[start.weekday()]} {start.day} {start:%B %Y, %H:%M}–{end:%H:%M}"
