"""Uploading files and re-scanning the folder, with progress."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Api
from tutor_app.web.visit import Visit, acting

WATCHING = "watching an import"


def show_importing(visit: Visit) -> None:
    status = visit.api.get("files/import")
    running = status["state"] == "running"
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Upload files", icon=":material/upload:", type="primary", disabled=running):
            _upload(visit.api)
        rescan = st.button("Re-scan the folder", icon=":material/refresh:", disabled=running)
    if rescan:
        with acting():
            visit.api.send("POST", "files/rescan")
            st.session_state[WATCHING] = True
    if running:
        st.session_state[WATCHING] = True
        _watch(visit.api)
    elif st.session_state.pop(WATCHING, False):
        if status["state"] == "done":
            st.success("The course is up to date.")
        for problem in status["problems"]:
            st.warning(escape(problem))
    elif status["state"] == "failed":
        st.warning(f"The last import failed. {escape(' '.join(status['problems']))}")


@st.fragment(run_every=1)
def _watch(api: Api) -> None:
    status = api.get("files/import")
    if status["state"] != "running":
        st.rerun()
    done, total = status["done"], status["total"]
    st.progress(
        done / total if total else 0, escape(status["stage"]) + f" ({done} of {total} done)" * bool(total)
    )


@st.dialog("Upload files")
def _upload(api: Api) -> None:
    st.caption(
        "PDF, Word, PowerPoint, Markdown, LaTeX, HTML, notebooks or text. Solutions and exams arrive locked."
    )
    files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed")
    folder = st.text_input("Folder within the course", placeholder="Optional, such as Lectures")
    if st.button("Add to the course", type="primary", disabled=not files):
        with acting():
            api.upload([(file.name, file.getvalue()) for file in files], folder)
            st.session_state[WATCHING] = True
