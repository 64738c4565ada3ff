"""Small pieces that several pages draw. Whatever came from a course or a person passes through `escape`."""

from collections.abc import Sequence
from html import escape as html_escape
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core_lib.markup import escape, escape_lines
from tutor_app.web.client import Json

T = TypeVar("T")


def lines(text: str) -> str:
    """Markdown that keeps the writer's line breaks, except those inside a formula."""
    return "  \n".join(escape_lines(text))


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def table(rows: Sequence[Json]) -> None:
    cells = [{name: "" if cell is None else escape(str(cell)) for name, cell in row.items()} for row in rows]
    st.table(cells, border="horizontal", hide_index=True)


def row(heading: str, detail: str = "") -> DeltaGenerator:
    """One entry of a list, from Markdown. Returns the place for its buttons."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(heading)
            if detail:
                st.caption(detail)
        return st.container(horizontal=True, width="content", gap="xsmall")


def paged(items: Sequence[T], key: str, each: int = 15) -> Sequence[T]:
    """The items on the chosen page. Call it where the pager should stand."""
    pages = -(-len(items) // each)
    page = st.pagination(pages, key=f"{key}-{pages}", max_visible_pages=5) if pages > 1 else 1
    return items[(page - 1) * each : page * each]


def bars(entries: Sequence[tuple[str, float, str, bool]]) -> None:
    """A bar chart of (label, share from 0 to 1, figure, needs attention), which stays legible on a phone."""
    drawn = (
        f'<div><span>{html_escape(label)}</span><small>{html_escape(figure)}</small><div class="track">'
        f'<div class="{"attention" if attention else "fine"}" style="width: {share:.0%}"></div></div></div>'
        for label, share, figure, attention in entries
    )
    st.html(f'<div class="bars">{"".join(drawn)}</div>')


def picture(address: str, description: str, kind: str = "page") -> None:
    """A tap opens it alone, where a phone can zoom."""
    source, alt = html_escape(address), html_escape(description)
    st.html(
        f'<a class="picture {kind}" href="{source}" target="_blank">'
        f'<img src="{source}" alt="{alt}" loading="lazy"></a>'
    )


def run_script(file: Path, occasion: str) -> None:
    """One of our own scripts. The browser runs it once for each occasion."""
    script = f"<script>// {occasion}\n{file.read_text(encoding='utf-8')}</script>"
    st.container(key=f"script-{occasion}").html(script, unsafe_allow_javascript=True)
