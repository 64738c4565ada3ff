"""The records of an instructor's students."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import count, paged, row
from tutor_app.web.staff.links import offer_links
from tutor_app.web.staff.record_import import import_records
from tutor_app.web.student.grades import show_grades
from tutor_app.web.student.progress import mastery_chart
from tutor_app.web.student.timetable import show_week
from tutor_app.web.visit import Visit, acting, announce


def show(visit: Visit) -> None:
    st.title("Students")
    if not visit.api.course:
        st.markdown("Make your course under Material first. Then import its roster here.")
        return
    enrolled, grades, left = (visit.api.get(route) for route in ("students", "assessments", "unenrolments"))
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Import a roster or grades", icon=":material/upload:", type="primary"):
            import_records(visit.api)
        if st.button("Sign-in links", icon=":material/link:", disabled=not enrolled):
            st.dialog("Sign-in links", width="medium")(offer_links)(visit.api)
    if grades:
        with st.expander(f"Grades that students see ({len(grades)})"):
            for assessment in grades:
                with row(escape(assessment["name"]), count(assessment["students"], "student")):
                    _remove_button(visit, assessment)
    if left:
        with st.expander(f"Unenrolled ({len(left)})"):
            for student in left:
                with row(escape(student["name"]), escape(student["id"])):
                    if st.button("Enrol again", key=f"again-{student['id']}", size="small"):
                        with acting():
                            visit.api.send("DELETE", "unenrolments", student=student["id"])
    if enrolled:
        _class_list(visit, enrolled)
    else:
        st.markdown("Nobody is enrolled yet.")


def _remove_button(visit: Visit, assessment: Json) -> None:
    name, discipline = assessment["name"], assessment["discipline_id"]
    with st.popover("Remove", key=f"remove-{discipline}-{name}"):
        if st.button(
            f"Remove {count(assessment['students'], 'grade')}",
            key=f"sure-{discipline}-{name}",
            type="primary",
        ):
            _remove_grades(visit, name, discipline)


def _remove_grades(visit: Visit, name: str, discipline: str, student_id: str | None = None) -> None:
    with acting():
        removed = visit.api.send(
            "DELETE", "assessments", name=name, discipline=discipline, student=student_id
        )
        announce(f"Removed {count(removed, 'grade')} for {name}.")


def _class_list(visit: Visit, enrolled: list[Json]) -> None:
    find = "Find by name, id or address"
    name = st.text_input(find, placeholder=find, icon=":material/search:", label_visibility="collapsed")
    students = visit.api.get("students", name=name.strip()) if name.strip() else enrolled
    st.caption(count(len(students), "student"))
    listing = st.container(gap="xsmall")
    for student in paged(students, "students"):
        details = " · ".join(filter(None, (student[field] for field in ("id", "group", "email"))))
        with listing, row(f"**{escape(student['name'])}**", escape(details)):
            if st.button("Open", key=f"student-{student['id']}", size="small"):
                st.dialog(escape(student["name"]), width="medium")(_record)(visit, student)


def _record(visit: Visit, student: Json) -> None:
    grades, practice, week, access = st.tabs(["Grades", "Practice", "Timetable", "Access"])
    with grades:
        show_grades(own := visit.api.get("grades", student=student["id"]))
        wrong: Json | None = None
        if own:
            wrong = st.selectbox("Remove a grade", own, None, lambda grade: grade["assessment"])
        if wrong and st.button(f"Remove {escape(wrong['assessment'])}"):
            _remove_grades(visit, wrong["assessment"], wrong["discipline_id"], student["id"])
    with practice:
        if topics := visit.api.get("progress", student=student["id"])["topics"]:
            mastery_chart(topics)
        else:
            st.markdown("They have answered no problems yet.")
    with week:
        show_week(visit.api.get("timetable", student=student["id"]))
    with access:
        offer_links(visit.api, student["id"])
        st.divider()
        if st.button("Take off the course", help="Their grades stay, and you can enrol them again."):
            with acting():
                visit.api.send("POST", "unenrolments", student=student["id"])
                announce(f"{student['name']} is off the course.")
