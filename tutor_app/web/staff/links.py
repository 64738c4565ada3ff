"""Sign-in links for a class or for one student: to hand out, or mailed."""

import csv
import io
from collections import Counter
from urllib.parse import urlsplit

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Api, ApiError, Json
from tutor_app.web.display import count
from tutor_app.web.visit import show_failure

MAIL_STATES = {"sent": "sent", "waiting": "waiting to be sent", "sending": "being sent"}


def offer_links(api: Api, student_id: str | None = None) -> None:
    what = "a link" if student_id else "links"
    st.caption("A link signs its holder in as that student. It works once, for 7 days.")
    can_mail = api.get("links")["mail"]
    with st.container(horizontal=True, gap="xsmall"):
        make = st.button(f"Make {what}", icon=":material/link:", type="primary")
        mail = st.button(f"Mail {what}", icon=":material/mail:", disabled=not can_mail)
    if not can_mail:
        st.caption("No mail server is set up, so links cannot be mailed.")
    if not (make or mail):
        return
    try:
        invitations = api.send("POST", "links", {"student": student_id, "mail": mail})
    except ApiError as error:
        show_failure(error)
        return
    _show_links([each for each in invitations if each["link"]])
    for state, number in Counter(each["mail"] for each in invitations if not each["problem"]).items():
        if state:
            later = " Any that fails will be in your Inbox." * (state != "sent")
            st.info(f"{count(number, 'mail')} {MAIL_STATES.get(state, state)}.{later}")
    if missed := [
        f"- {escape(each['name'])}: {escape(each['problem'])}" for each in invitations if each["problem"]
    ]:
        st.warning("\n".join(["These have no link yet.", *missed]))


def _show_links(made: list[Json]) -> None:
    if not made:
        return
    if urlsplit(made[0]["link"]).hostname in ("127.0.0.1", "localhost", "::1"):
        st.warning(
            "These open only on the computer that runs the tutor. To reach other computers, it must be started "
            "with a public address (TUTOR_PUBLIC_URL)."
        )
    if len(made) > 1:
        st.download_button(
            f"Download {len(made)} links", as_csv(made), "sign-in-links.csv", "text/csv", on_click="ignore"
        )
    with st.container(height=320 if len(made) > 3 else "content", border=False, gap="xxsmall"):
        for each in made:
            st.markdown(escape(f"{each['name']} ({each['id']})"))
            st.code(each["link"], language=None, wrap_lines=True)


def as_csv(made: list[Json]) -> bytes:
    """For a mail merge. A spreadsheet would run a cell that opens with one of these signs."""
    rows = [[each[name] or "" for name in ("id", "name", "email", "link")] for each in made]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["Student ID", "Name", "Email", "Link"])
    writer.writerows(["'" * cell.startswith(tuple("=+-@")) + cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
