from itertools import groupby
from operator import itemgetter

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.visit import Visit


def show(visit: Visit) -> None:
    st.title("Timetable")
    show_week(visit.api.get("timetable"))


def show_week(lessons: list[Json]) -> None:
    if not lessons:
        st.markdown("No classes are on record.")
        return
    st.caption(f"Every week, in {escape(lessons[0]['time_zone'])} time.")
    for weekday, of_day in groupby(lessons, itemgetter("weekday")):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{weekday}**")
            for lesson in of_day:
                details = filter(None, (lesson[field] for field in ("kind", "room", "teacher")))
                with st.container(horizontal=True, wrap=False):
                    st.markdown(f"{lesson['start'][:5]}–{lesson['end'][:5]}", width=95)
                    with st.container(gap=None):
                        st.markdown(escape(lesson["discipline"]))
                        st.caption(escape(" · ".join(details)))
