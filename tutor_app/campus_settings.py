from pathlib import Path
from typing import Literal

from pydantic import Field, FilePath, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from campus_lib.policy import Policy


class CampusSettings(BaseSettings):
    """Records, booking, calendars and mail. Each field is read from `TUTOR_<NAME>`."""

    model_config = SettingsConfigDict(env_prefix="TUTOR_", env_ignore_empty=True, extra="ignore")

    time_zone: str | None = Field(None, description="The campus's time zone. Default: this machine's.")
    max_bookings: int = Field(Policy.max_bookings, ge=1, description="Slots that one student may hold.")
    meeting_link: str = Field(
        Policy.meeting_link, description="For a tutor with no link; {room} is random. `none` for no link."
    )
    mail_from: str = Field(Policy.sender, description="The sender of mail, and organizer of invitations.")
    staff_email: str = Field(Policy.staff_email, description="Takes mail for tutors with no address.")
    ca_file: FilePath | None = Field(None, description="A further authority to trust for CalDAV and SMTP.")

    calendar: Literal["ics", "caldav", "google"] = Field("ics", description="Where bookings are mirrored.")
    caldav_url: str | None = Field(None, description="The calendar collection.")
    caldav_username: str | None = None
    caldav_password: SecretStr = SecretStr("")

    mail: Literal["mailbox", "smtp", "gmail"] = Field("mailbox", description="How mail leaves, if it does.")
    smtp_host: str | None = None
    smtp_port: int | None = Field(None, ge=1, le=65535, description="Default: 587, 465 or 25, by security.")
    smtp_security: Literal["starttls", "tls", "none"] | None = Field(
        None, description="Default: tls on port 465, and otherwise starttls."
    )
    smtp_username: str | None = None
    smtp_password: SecretStr = SecretStr("")

    google_calendar_id: str = "primary"
    google_token_file: Path | None = Field(None, description="Default: google-token.json in the home.")
    google_service_account_file: Path | None = Field(None, description="Used in place of a sign-in.")
    google_subject: str | None = Field(None, description="The user for whom the service account acts.")
