import re

from bs4 import BeautifulSoup, Declaration
from markdownify import MarkdownConverter

from rag_lib.documents import Content
from rag_lib.readers.markdown import markdown_content

SITE_FURNITURE = (
    "head, title, script, style, template, noscript, nav, footer, button, dialog, svg, body > header, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=search], "
    "[hidden], [aria-hidden=true], .navbar, .sidebar, .breadcrumb, .modal, #nav, #sidebar, #footer, "
    "[style*='display:none' i], [style*='display: none' i]"
)


def read_html(data: bytes) -> Content:
    page = BeautifulSoup(data, "html.parser")
    title = re.split(r"\s\|\s", page.title.get_text(strip=True))[0] if page.title else ""
    for element in page.select(SITE_FURNITURE):
        element.extract()
    for condition in [node for node in page.descendants if isinstance(node, Declaration)]:
        condition.extract()  # Word's <![if !supportLists]>.
    main = page.select_one("main, [role=main]") or page
    return markdown_content(
        MarkdownConverter(heading_style="ATX", escape_underscores=False).convert_soup(main), title
    )
