"""Checks on the text that people type into a record. Each returns the value as it is stored."""

import re
import unicodedata
from urllib.parse import urlsplit

from core_lib.errors import UserError

MAX_LINE = 200
MAX_TEXT = 50_000

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")


def folded(text: str) -> str:
    """For comparing names: no case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters)))


def line(text: str, what: str, limit: int = MAX_LINE) -> str:
    """One line, so that it can never add a header to a message."""
    return _within(" ".join(_CONTROLS.sub("", " ".join(text.split())).split()), what, limit)


def required_line(text: str, what: str) -> str:
    if cleaned := line(text, what):
        return cleaned
    raise UserError(f"The {what} is empty. Fill it in.")


def paragraphs(text: str, what: str) -> str:
    return _within(_CONTROLS.sub("", "\n".join(text.splitlines())).strip(), what, MAX_TEXT)


def email(text: str) -> str:
    address = line(text, "email address").removeprefix("mailto:")
    from email_validator import EmailNotValidError, validate_email  # Slow to import.

    # A campus may live under any name, .test and .local too, so only the domain's form is checked.
    user, _, domain = address.rpartition("@")
    try:
        checked = validate_email(f"{user}@{domain}.org", check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError:
        raise UserError(f"{address!r} is not an email address. Write one, as name@example.edu.") from None
    return f"{user}@{checked.ascii_domain.removesuffix('.org')}"


def link(text: str) -> str:
    address = line(text, "meeting link", limit=2000)
    if not re.fullmatch(r"https?://[^\s<>\"\[\]]+", address) or not urlsplit(address).hostname:
        raise UserError(f"{address!r} is not a web address. A meeting link starts with https://.")
    return address


def _within(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise UserError(f"The {what} has {len(text):,} characters. Shorten it to {limit:,}.")
    return unicodedata.normalize("NFC", text)
