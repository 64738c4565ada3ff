"""One-time sign-in links, handed out by the operator or mailed to the address on record."""

from contextlib import suppress
from datetime import timedelta

from core_lib.identity import OPERATOR, Caller
from tutor_app.access.credentials import LINK_LIFE
from tutor_app.access.errors import RateLimitError
from tutor_app.access.rates import Rate, Rates
from tutor_app.home import Home

SIGN_IN_PAGE = "/sign-in"
MAILED_MINUTES = 30
MAILS = Rate(3, "sign-in mails", minutes=15)
LETTER = """\
Open this link to sign in to the course tutor. It works once, for {minutes} minutes.

{link}

If you did not ask for it, you need do nothing.
"""


def new_link(home: Home, url: str, caller: Caller, life: timedelta = LINK_LIFE) -> str:
    """`url` is the server's own address, and never one that a request claims for it."""
    return f"{url}{SIGN_IN_PAGE}?code={home.credentials.issue(caller, life, 'link')}"


def mail_link(home: Home, url: str, address: str) -> None:
    """It tells the asker nothing, so that nobody learns which addresses are on record."""
    records, wanted = home.campus.records, address.strip().casefold()
    people = [(Caller(role="student", id=each.id), each.email) for each in records.students(OPERATOR)]
    people += [(Caller(role="staff", id=each.id), each.email) for each in records.teachers(OPERATOR)]
    for person in (person for person, email in people if email and email.casefold() == wanted):
        with suppress(RateLimitError):
            Rates(home.engine, home.clock).count(person, MAILS)
            link = new_link(home, url, person, timedelta(minutes=MAILED_MINUTES))
            letter = LETTER.format(minutes=MAILED_MINUTES, link=link)
            home.campus.post.send(OPERATOR, person, f"Sign in to the course tutor as {person.role}", letter)
