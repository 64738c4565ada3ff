"""A reply's citations, each of which opens its page with the quote highlighted."""

from collections import defaultdict
from pathlib import PurePosixPath

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Api, Json
from tutor_app.web.display import picture

BUTTONS_SHOWN = 5
DIALOG_REACH, MARGIN = 160, 2  # Points below the quote, and around a passage.
MOST_QUOTES, QUOTE_CHARACTERS = 8, 1200  # They travel in a URL.


def show_sources(api: Api, citations: list[Json], key: str) -> None:
    places: dict[tuple[str, int | None], list[Json]] = defaultdict(list)
    for citation in citations:
        places[citation["path"], citation["page"]].append(citation)
    if not places:
        return
    first = rest = st.container(horizontal=True, gap="xsmall")
    if len(places) > BUTTONS_SHOWN:
        more = st.expander(f"{len(places) - BUTTONS_SHOWN} more", type="compact")
        rest = more.container(horizontal=True, gap="xsmall")
    for position, cited in enumerate(places.values()):
        place, label = first if position < BUTTONS_SHOWN else rest, escape(_label(cited[0]))
        if place.button(label, key=f"source-{key}-{position}", icon=":material/description:", size="small"):
            st.session_state.pop("page", None)
            st.dialog(escape(_title(cited[0])), width="medium", position="right")(_open)(api, cited)


def show_passage(api: Api, cited: list[Json], *, on_phones: bool) -> None:
    """A phone has the text instead, unless some of it is legible only on the page."""
    for citation in cited:
        left, top, right, bottom = citation["box"]
        box = [left - 2 * MARGIN, top - MARGIN, right + 2 * MARGIN, bottom + MARGIN]
        address = api.address(
            "page", path=citation["path"], page=citation["page"], quote=_quotes([citation]), box=box
        )
        picture(address, f"{_label(citation)}, as printed", kind="cutting" if on_phones else "cutting wide")


def _open(api: Api, cited: list[Json]) -> None:
    first = cited[0]
    excerpt = api.get("excerpt", path=first["path"], page=first["page"], quote=_quotes(cited))
    if _is_pdf(first):
        _show_page(api, cited, excerpt["pages"])
    else:
        st.caption(escape(first["path"]) + f", slide {first['page']}" * bool(first["page"]))
        _show_text(excerpt["paragraphs"])


def _show_page(api: Api, cited: list[Json], pages: int) -> None:
    path, own_page = cited[0]["path"], cited[0]["page"]
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        views = [f"Quote on p. {own_page}", "Whole pages"]
        first = views[not _quotes(cited)]  # Further reading quotes nothing.
        view = st.segmented_control("View", views, default=first, required=True, label_visibility="collapsed")
        pdf = f"{api.address('pdf', path=path)}#page={own_page}"
        st.link_button("PDF", pdf, icon=":material/open_in_new:", type="tertiary")
    if view == views[0]:
        picture(_address(api, cited, DIALOG_REACH), f"Highlighted: {' '.join(_quotes(cited))}")
        return
    page = st.pagination(pages, default=own_page, key="page", max_visible_pages=5)
    picture(
        _address(api, cited) if page == own_page else api.address("page", path=path, page=page),
        f"Page {page}",
    )


def _show_text(paragraphs: list[Json]) -> None:
    previous = None
    for paragraph in paragraphs:
        position = paragraph["position"]
        if previous not in (None, position - 1):
            st.divider()
        place, previous = st.container(key=f"quoted-{position}" if paragraph["quoted"] else None), position
        if paragraph["kind"] == "code":
            place.code(paragraph["text"], language=None)
        else:
            text = escape(paragraph["text"])
            place.markdown(f"**{text}**" if paragraph["kind"] == "heading" else text)


def _address(api: Api, cited: list[Json], reach: int | None = None) -> str:
    return api.address(
        "page", path=cited[0]["path"], page=cited[0]["page"], quote=_quotes(cited), reach=reach
    )


def _quotes(cited: list[Json]) -> list[str]:
    cited = cited[:MOST_QUOTES]
    return [citation["quote"][: QUOTE_CHARACTERS // len(cited)] for citation in cited if citation["quote"]]


def _is_pdf(citation: Json) -> bool:
    return citation["path"].lower().endswith(".pdf") and bool(citation["page"])


def _title(citation: Json) -> str:
    return citation["title"] or PurePosixPath(citation["path"]).name


def _label(citation: Json) -> str:
    unit = "p." if _is_pdf(citation) else "slide"
    return f"{_title(citation)}, {unit} {citation['page']}" if citation["page"] else _title(citation)
