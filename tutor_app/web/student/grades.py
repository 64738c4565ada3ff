from datetime import date
from itertools import groupby
from operator import itemgetter

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import table
from tutor_app.web.visit import Visit


def show(visit: Visit) -> None:
    st.title("Grades")
    show_grades(visit.api.get("grades"))


def show_grades(grades: list[Json]) -> None:
    if not grades:
        st.markdown("No grades are on record yet.")
    for discipline, own in groupby(grades, itemgetter("discipline")):
        st.subheader(escape(discipline))
        table([_line(grade) for grade in own])


def _line(grade: Json) -> Json:
    day = date.fromisoformat(grade["date"]) if grade["date"] else None
    return {
        "Assessment": grade["assessment"],
        "Grade": " / ".join(filter(None, [grade["grade"], grade["out_of"]])),
        "Date": day and f"{day.day} {day:%b %Y}",
    }
