"""Making a course, uploading files and re-scanning the folder, with progress and with what came of it."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core_lib.markup import escape
from tutor_app.web.client import Api, Json
from tutor_app.web.display import count
from tutor_app.web.visit import Visit, acting

WATCHING, FOUNDING = "watching an import", "watching a new course"
FORMATS = (
    "PDF, Word, PowerPoint, Markdown, LaTeX, HTML, notebooks or text; a ZIP of your course folder; or an export "
    "from Canvas or Moodle. Solutions and exams arrive locked."
)
NEWS_SHOWN = 8


def show_importing(visit: Visit) -> None:
    status = visit.api.get("files/import")
    running = status["state"] == "running"
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Upload files", icon=":material/upload:", type="primary", disabled=running):
            _upload(visit.api)
        rescan = status["has_folder"] and st.button(
            "Re-scan the folder", icon=":material/refresh:", disabled=running
        )
        if st.button("New course", icon=":material/add:", type="tertiary"):
            st.dialog("New course")(course_form)(visit.api)
    if rescan:
        with acting():
            visit.api.send("POST", "files/rescan")
            st.session_state[WATCHING] = True
    show_founding(visit.api)
    if running:
        st.session_state[WATCHING] = True
        _watch(visit.api, "files/import")
    else:
        _outcome(visit.api, status, is_fresh=st.session_state.pop(WATCHING, False))


def course_form(api: Api) -> None:
    name = st.text_input("Course name", placeholder="Such as Signals and Systems").strip()
    st.caption(FORMATS)
    files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed")
    if st.button("Create the course", type="primary", disabled=not files):
        with acting():
            api.upload("courses", _sent(files), name=name or files[0].name.partition(".")[0])
            st.session_state[FOUNDING] = True


def show_founding(api: Api) -> bool:
    """Whether a new course is on its way."""
    status = api.get("courses/import")
    if status["state"] == "running":
        st.session_state[FOUNDING] = True
        _watch(api, "courses/import")
    elif st.session_state.pop(FOUNDING, False):
        if status["state"] == "failed":
            st.error(escape(" ".join(["The course was not made.", *status["problems"]])))
        else:
            elsewhere = " Choose it in the menu." * (api.course not in (None, status["course"]))
            st.info(escape(" ".join(status["news"]) + elsewhere))
    return status["state"] == "running"


@st.dialog("Replace a file")
def replace_file(api: Api, path: str) -> None:
    st.caption(
        f"{escape(path)}  \nThe new version may be in another format. It keeps the lock and the corrections."
    )
    file = st.file_uploader("The new version", label_visibility="collapsed")
    if st.button("Replace it", type="primary", disabled=not file) and file:
        with acting():
            api.upload("files", _sent([file]), replaces=path)
            st.session_state[WATCHING] = True


@st.dialog("Upload files")
def _upload(api: Api) -> None:
    st.caption(f"{FORMATS} A new version of a file replaces the old one.")
    files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed")
    folder = st.text_input("Folder within the course", placeholder="Optional, such as Lectures")
    if st.button("Add to the course", type="primary", disabled=not files):
        with acting():
            api.upload("files", _sent(files), folder=folder)
            st.session_state[WATCHING] = True


def _outcome(api: Api, status: Json, is_fresh: bool) -> None:
    """A refused file is said until it is uploaded again or dismissed."""
    refused = list(status["refused"].values())
    others = [problem for problem in status["problems"] if problem not in refused]
    if refused:
        st.warning(_listed(f"**{count(len(refused), 'file')} could not be added.**", refused))
    if status["state"] == "failed" and others:
        st.warning(_listed("**The last import failed.**", others))
    elif is_fresh and others:
        st.warning(_listed(f"**{count(len(others), 'file')} could not be read.**", others))
    if (refused or status["state"] == "failed") and st.button("Dismiss", size="small"):
        with acting():
            api.send("DELETE", "files/import")
    if is_fresh and status["state"] == "done":
        said = status["news"][:NEWS_SHOWN]
        said += [f"And {len(status['news']) - len(said)} more changes."] * (len(status["news"]) > len(said))
        if not refused and not others:
            st.success(_listed("The course is up to date.", said))
        elif said:
            st.info(_listed("What changed:", said))


def _listed(heading: str, sentences: list[str]) -> str:
    return "\n".join([heading, *(f"- {escape(sentence)}" for sentence in sentences)])


def _sent(files: list[UploadedFile]) -> list[tuple[str, bytes]]:
    return [(file.name, file.getvalue()) for file in files]


@st.fragment(run_every=1)
def _watch(api: Api, route: str) -> None:
    status = api.get(route)
    if status["state"] != "running":
        st.rerun()
    done, total = status["done"], status["total"]
    st.progress(
        done / total if total else 0, escape(status["stage"]) + f" ({done} of {total} done)" * bool(total)
    )
