"""Builds the campus from its settings. A service's client is imported only if the service is chosen."""

from __future__ import annotations

from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import sqlalchemy as sa
from pydantic import ValidationError
from tzlocal import get_localzone_name

from campus_lib import fields
from campus_lib.backends.ports import Calendar, Mailer
from campus_lib.campus import Campus
from campus_lib.policy import Policy
from campus_lib.times import zone_named
from core_lib.clock import Clock
from core_lib.errors import MissingExtraError, UserError
from tutor_app.campus_settings import CampusSettings

if TYPE_CHECKING:
    from campus_lib.backends.google_account import GoogleAccount


def build_campus(
    engine: sa.Engine, home_path: Path, clock: Clock, settings: CampusSettings | None = None
) -> Campus:
    settings = settings or load_settings()
    policy = _policy(settings)
    calendar, mailer = build_calendar(settings, home_path, policy), build_mailer(settings, home_path)
    return Campus(engine, home_path, clock, policy=policy, calendar=calendar, mailer=mailer)


def load_settings() -> CampusSettings:
    try:
        return CampusSettings()
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"TUTOR_{str(first['loc'][0]).upper()} is not valid. {first['msg']}.") from None


def google_token_file(settings: CampusSettings, home_path: Path) -> Path:
    return settings.google_token_file or home_path / "google-token.json"


def google_scopes(settings: CampusSettings) -> list[str]:
    """Those of the services that are chosen, and no more."""
    if not (find_spec("googleapiclient") and find_spec("google_auth_oauthlib")):
        raise MissingExtraError("Google", "google")
    from campus_lib.backends.google_account import CALENDAR_SCOPE, GMAIL_SCOPE

    return [CALENDAR_SCOPE] * (settings.calendar == "google") + [GMAIL_SCOPE] * (settings.mail == "gmail")


def _policy(settings: CampusSettings) -> Policy:
    return Policy(
        zone=zone_named(settings.time_zone or (get_localzone_name() or "UTC").replace("Etc/UTC", "UTC")),
        max_bookings=settings.max_bookings,
        meeting_link="" if settings.meeting_link.lower() == "none" else fields.link(settings.meeting_link),
        sender=fields.email(settings.mail_from),
        staff_email=fields.email(settings.staff_email),
    )


def build_calendar(settings: CampusSettings, home_path: Path, policy: Policy) -> Calendar | None:
    if settings.calendar == "google":
        account = _google_account(settings, home_path)
        from campus_lib.backends.google_calendar import GoogleCalendar

        return GoogleCalendar(account, settings.google_calendar_id)
    if settings.calendar == "ics":
        return None
    url = urlsplit(settings.caldav_url or "")
    if not (url.scheme == "https" or (url.scheme == "http" and _is_loopback(url.hostname))):
        raise UserError("TUTOR_CALENDAR=caldav needs TUTOR_CALDAV_URL, the https:// address of a calendar.")
    if url.password:
        raise UserError("TUTOR_CALDAV_URL holds a password. Put it in TUTOR_CALDAV_PASSWORD.")
    from campus_lib.backends.caldav import CalDavCalendar

    password = settings.caldav_password.get_secret_value()
    return CalDavCalendar(url.geturl(), settings.caldav_username, password, policy.zone, settings.ca_file)


def build_mailer(settings: CampusSettings, home_path: Path) -> Mailer | None:
    if settings.mail == "mailbox":
        return None
    if settings.mail_from == Policy.sender:
        raise UserError(
            f"TUTOR_MAIL={settings.mail} needs TUTOR_MAIL_FROM, the address that mail comes from."
        )
    if settings.mail == "gmail":
        account = _google_account(settings, home_path)
        from campus_lib.backends.gmail import Gmail

        return Gmail(account)
    if not settings.smtp_host:
        raise UserError("TUTOR_MAIL=smtp needs TUTOR_SMTP_HOST, the name of the mail server.")
    if settings.smtp_security == "none" and not _is_loopback(settings.smtp_host):
        raise UserError(
            "Mail goes without TLS only to this machine. Set TUTOR_SMTP_SECURITY to starttls or tls."
        )
    from campus_lib.backends.smtp import PORTS, SmtpMailer

    return SmtpMailer(
        settings.smtp_host,
        settings.smtp_port,
        settings.smtp_security or ("tls" if settings.smtp_port == PORTS["tls"] else "starttls"),
        settings.smtp_username,
        settings.smtp_password.get_secret_value(),
        settings.ca_file,
    )


def _google_account(settings: CampusSettings, home_path: Path) -> GoogleAccount:
    scopes = google_scopes(settings)
    from campus_lib.backends.google_account import GoogleAccount

    key_file = settings.google_service_account_file
    if key_file and settings.mail == "gmail" and not settings.google_subject:
        raise UserError(
            "A service account has no mailbox. Set TUTOR_GOOGLE_SUBJECT to the user it sends for."
        )
    return GoogleAccount(
        key_file or google_token_file(settings, home_path),
        scopes,
        is_service_account=key_file is not None,
        subject=settings.google_subject,
    )


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
