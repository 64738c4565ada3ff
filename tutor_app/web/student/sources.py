"""A reply's citations, each of which opens its page with the quote highlighted."""

from collections import defaultdict
from pathlib import PurePosixPath

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Api, Json
from tutor_app.web.display import picture

BUTTONS_SHOWN = 4
MOST_CLOSE_UPS = 2
FORMULA_REACH, DIALOG_REACH = 30, 130  # Points above and below the quote.
QUOTE_CHARACTERS = 1000  # It travels in a URL.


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
            st.dialog(escape(_title(cited[0])), width="medium")(_open)(api, cited)


def show_close_ups(api: Api, citations: list[Json]) -> None:
    """A formula that extraction has scrambled is shown from the page, without waiting for a click."""
    illegible = {
        (each["path"], each["page"]): each for each in citations if each["see_page"] and _is_pdf(each)
    }
    for citation in list(illegible.values())[:MOST_CLOSE_UPS]:
        picture(_page_address(api, citation, FORMULA_REACH), f"{_label(citation)}, around the quote")


def _open(api: Api, cited: list[Json]) -> None:
    first = cited[0]
    excerpt = api.get("excerpt", path=first["path"], page=first["page"], quote=_quote(first))
    if _is_pdf(first):
        _show_page(api, cited, excerpt["pages"])
        return
    st.caption(escape(first["path"]) + f", slide {first['page']}" * bool(first["page"]))
    others = (
        api.get("excerpt", path=each["path"], page=each["page"], quote=_quote(each)) for each in cited[1:]
    )
    _show_text([excerpt, *others])


def _show_page(api: Api, cited: list[Json], pages: int) -> None:
    first = cited[0]
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        views = [f"Quote on p. {first['page']}", "Whole pages"]
        view = st.segmented_control(
            "View", views, default=views[0], required=True, label_visibility="collapsed"
        )
        pdf = f"{api.address('pdf', path=first['path'])}#page={first['page']}"
        st.link_button("PDF", pdf, icon=":material/open_in_new:", type="tertiary")
    if view == views[0]:
        reach = DIALOG_REACH if len(cited) == 1 else FORMULA_REACH
        for citation in cited:
            picture(_page_address(api, citation, reach), f"{_label(citation)}: {citation['quote']}")
        return
    page = st.pagination(pages, default=first["page"], key="page", max_visible_pages=5)
    shown = first if page == first["page"] else first | {"page": page, "quote": ""}
    picture(_page_address(api, shown), _label(shown))


def _show_text(excerpts: list[Json]) -> None:
    """Excerpts that overlap are shown as one."""
    paragraphs: dict[int, Json] = {}
    for paragraph in (paragraph for excerpt in excerpts for paragraph in excerpt["paragraphs"]):
        if paragraph["quoted"] or paragraph["position"] not in paragraphs:
            paragraphs[paragraph["position"]] = paragraph
    for position, paragraph in sorted(paragraphs.items()):
        if position - 1 not in paragraphs and position != min(paragraphs):
            st.divider()
        place = st.container(key=f"quoted-{position}") if paragraph["quoted"] else st.container()
        if paragraph["kind"] == "code":
            place.code(paragraph["text"], language=None)
        else:
            place.markdown("#### " * (paragraph["kind"] == "heading") + escape(paragraph["text"]))


def _page_address(api: Api, citation: Json, reach: int | None = None) -> str:
    return api.address(
        "page", path=citation["path"], page=citation["page"], quote=_quote(citation), reach=reach
    )


def _quote(citation: Json) -> str:
    return citation["quote"][:QUOTE_CHARACTERS]


def _is_pdf(citation: Json) -> bool:
    return citation["path"].lower().endswith(".pdf") and bool(citation["page"])


def _title(citation: Json) -> str:
    return citation["title"] or PurePosixPath(citation["path"]).name


def _label(citation: Json) -> str:
    unit = "p." if _is_pdf(citation) else "slide"
    return f"{_title(citation)}, {unit} {citation['page']}" if citation["page"] else _title(citation)
