import re

import pytest

from eval.homes import ROOT
from tutor_app.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_setting_is_documented():
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`TUTOR_{name.upper()}`" not in page] == []


def test_the_readme_lists_every_page_and_notebook():
    readme = PAGES[0].read_text("utf-8")
    assert [
        file.name for file in [*PAGES[1:], *(ROOT / "notebooks").glob("*.ipynb")] if file.name not in readme
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
