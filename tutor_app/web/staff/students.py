"""The records of an instructor's students."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import count, paged, row
from tutor_app.web.student.grades import show_grades
from tutor_app.web.student.progress import mastery_chart
from tutor_app.web.student.timetable import show_week
from tutor_app.web.visit import Visit


def show(visit: Visit) -> None:
    st.title("Students")
    find = "Find by name, id or address"
    name = st.text_input(find, placeholder=find, icon=":material/search:", label_visibility="collapsed")
    students = visit.api.get("students", name=name.strip() or None)
    st.caption(count(len(students), "student"))
    listing = st.container(gap="xsmall")
    for student in paged(students, "students"):
        details = " · ".join(filter(None, (student[field] for field in ("id", "group", "email"))))
        with listing, row(f"**{escape(student['name'])}**", escape(details)):
            if st.button("Open", key=f"student-{student['id']}", size="small"):
                st.dialog(escape(student["name"]), width="medium")(_record)(visit, student)


def _record(visit: Visit, student: Json) -> None:
    grades, practice, week = st.tabs(["Grades", "Practice", "Timetable"])
    with grades:
        show_grades(visit.api.get("grades", student=student["id"]))
    with practice:
        if topics := visit.api.get("progress", student=student["id"])["topics"]:
            mastery_chart(topics)
        else:
            st.markdown("They have answered no problems yet.")
    with week:
        show_week(visit.api.get("timetable", student=student["id"]))
