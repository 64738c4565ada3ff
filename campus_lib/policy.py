from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

LATE_NOTICE = timedelta(hours=6)
DEFAULT_MEETING_LINK = "https://meet.jit.si/tutoring-{room}"


@dataclass(frozen=True)
class Policy:
    """What a campus decides for itself."""

    zone: ZoneInfo = ZoneInfo("UTC")  # noqa: RUF009  (a zone is immutable)
    max_bookings: int = 2
    meeting_link: str = DEFAULT_MEETING_LINK  # Used where neither the slot nor its tutor has one.
    sender: str = "tutor@localhost"
    staff_email: str = "staff@localhost"  # Takes the mail of a tutor who has no address.
