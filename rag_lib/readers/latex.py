"""LaTeX to blocks, with the labels that it would print before items, problems and theorems."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, repeat
from typing import Any

from pylatexenc import latexwalker as tex
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from core_lib.decoding import decode_text
from rag_lib.documents import Block, Content
from rag_lib.readers.latex_source import Source, prepared
from rag_lib.readers.runs import BREAK, EQUATION, Flow, Run, counted, is_labelled, maths, table

Node = Any

_HEADINGS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "frametitle": 4}
_STYLES: dict[str, dict[str, Any]] = {
    **{name: {"bold": True} for name in ("textbf", "alert", "paragraph", "subparagraph")},
    **{
        name: {}
        for name in ("emph", "textit", "texttt", "textsc", "textsf", "textrm", "underline", "mbox", "text")
    },
    "textsuperscript": {"shift": "raised"},
    "textsubscript": {"shift": "lowered"},
    **{name: {"struck": True} for name in ("sout", "st")},
}
_ITEMS = ("item", "question", "part", "subpart", "choice")
# By their arguments, none of which prints.
_SILENT = {
    "*{": "vspace hspace label ref eqref autoref cref Cref pageref index color pagestyle thispagestyle input include "
    "bibliography bibliographystyle linespread UndefineShortVerb cline textcolor colorbox date phantom",
    "[[{": "cite citep citet",
    "*[{": "newcounter includegraphics note title author institute usepackage documentclass lstinputlisting",
    "{{": "setlength addtolength setcounter addtocounter multicolumn multirow resizebox fontsize",
    "[{{": "rule",
    "{{{": "definecolor addcontentsline",
    "": "today tableofcontents",
}
_SILENT_NAMES = {name: arguments for arguments, names in _SILENT.items() for name in names.split()}
_LISTS = ("enumerate", "itemize", "description", "questions", "parts", "subparts", "choices")
_TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{{", "tabular*": "{{"}
_FRAMES = {
    "minipage": "[{",
    "column": "[{",
    "subfigure": "[{",
    "multicols": "{",
    "wrapfigure": "[{{",
    "columns": "[",
}
_PROBLEMS = ("problem", "exercise", "question")
_THEOREMS = (
    "theorem",
    "lemma",
    "corollary",
    "proposition",
    "definition",
    "example",
    "remark",
    "proof",
    "claim",
)
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "TeX": "TeX ", "LaTeX": "LaTeX "}
_MEASURE = re.compile(
    r"\\[vh](?:skip|size) *-?[\d.]+ *[a-z]{2}|(?<=[a-z}])<[\d+,|.-]+>"
)  # Or a beamer overlay.
_AS_TEXT = LatexNodes2Text()


def read_latex(data: bytes) -> Content:
    source = prepared(decode_text(data))
    document = _Document(source)
    return Content(document.title, document.blocks_of(_parse(source.body, source)))


def _parse(text: str, source: Source) -> list[Node]:
    macros = {
        **dict.fromkeys(_HEADINGS, "*[{"),
        **dict.fromkeys([*_STYLES, "literal", "listing"], "{"),
        **dict.fromkeys(["caption", "footnote", "thanks"], "[{"),
        **dict.fromkeys(_ITEMS, "*["),
        **_SILENT_NAMES,
    }
    optional = [*_LISTS, *_PROBLEMS, *_THEOREMS, *source.theorems, "frame"]
    environments = dict.fromkeys(optional, "[") | _TABLES | _FRAMES
    context = tex.get_default_latex_context_db()
    context.add_context_category(
        "course",
        macros=[MacroSpec(*each) for each in macros.items()],
        environments=[EnvironmentSpec(*each) for each in environments.items()],
        prepend=True,
    )
    text = re.sub(r"\\part(?=\*?\{)", r"\\section", _MEASURE.sub("", text))  # Elsewhere it is an exam's part.
    return tex.LatexWalker(text, context, tolerant_parsing=True).get_latex_nodes()[0]


class _Document:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._flow = Flow()
        self._lists: list[Iterator[str]] = []  # The labels still to come in each open list.
        self._counts: Counter[str] = Counter()
        self._unprinted_title = ""
        self.title = self._unprinted_title = self._line(_parse(source.title, source))

    def blocks_of(self, nodes: Iterable[Node]) -> list[Block]:
        outer, self._flow = self._flow, Flow()
        self._add_all(nodes, Run(""))
        inner, self._flow = self._flow, outer
        inner.end_item()
        return inner.blocks

    def _line(self, nodes: Iterable[Node]) -> str:
        return " ".join(block.text for block in self.blocks_of(nodes))

    def _add_all(self, nodes: Iterable[Node], style: Run) -> None:
        grouped = False
        for node in nodes:
            if isinstance(node, tex.LatexCharsNode):
                for index, text in enumerate(re.split(r"\n\s*\n", node.chars)):
                    if index:
                        self._flow.end_paragraph()
                    self._flow.runs.append(style._replace(text=text))
            elif isinstance(node, tex.LatexGroupNode):
                self._flow.runs.append(Run(" " * grouped))  # The arguments of a macro that is not known.
                self._add_all(node.nodelist, style)
            elif isinstance(node, tex.LatexMathNode):
                formula = "".join(each.latex_verbatim() for each in node.nodelist)
                self._flow.runs.append(maths(formula, displayed=node.displaytype == "display"))
            elif isinstance(node, tex.LatexEnvironmentNode):
                self._add_environment(node, style)
            elif _macro(node) in ("bf", "bfseries"):
                style = style._replace(bold=True)
            elif node is not None:
                self._add_macro(node, style)
            grouped = isinstance(node, tex.LatexGroupNode)

    def _add_macro(self, node: Node, style: Run) -> None:
        name, flow = _macro(node), self._flow
        if name in _ITEMS and self._lists:
            flow.start_item(self._item_label(node))
        elif name in _HEADINGS:
            self._counts[name] += (numbered := name == "chapter" and "*" not in node.latex_verbatim()[:9])
            label = f"Chapter {self._counts[name]}: " * numbered
            flow.add_heading(label + self._line(_argument(node)), _HEADINGS[name])
        elif name in ("maketitle", "titlepage"):
            flow.add_heading(self._unprinted_title, 1)
            self._unprinted_title = ""
        elif name in _STYLES:
            self._add_all(_argument(node), style._replace(**_STYLES[name]))
            flow.runs.append(Run(" " * name.endswith("paragraph")))
        elif name == "listing":
            flow.add_blocks([Block(self._verbatim(node).strip("\n"), "code", level=flow.depth)])
        elif name in ("caption", "par"):
            flow.add_blocks(self.blocks_of(_argument(node)))
        elif name not in _SILENT_NAMES and name != "thanks":
            flow.runs.append(BREAK if name in ("\\", "newline") else style._replace(text=self._text(node)))

    def _text(self, node: Node) -> str:
        if _macro(node) == "footnote":
            return f" ({self._line(_argument(node))})"
        if _macro(node) in _SIGNS:
            return _SIGNS[_macro(node)]
        return self._verbatim(node) if _macro(node) == "literal" else _AS_TEXT.node_to_text(node)

    def _verbatim(self, node: Node) -> str:
        return self._source.verbatim[int(self._line(_argument(node)))]

    def _item_label(self, item: Node) -> list[Run]:
        option = self._line(_argument(item))
        if _macro(item) == "item" and option:
            return [Run(f"{option} ", bold=not is_labelled(f"{option} ") and option[0].isalpha())]
        return [Run(f"{next(self._lists[-1])} " + f"({option} points) " * bool(option))]

    def _add_environment(self, node: Node, style: Run) -> None:
        name, flow, inside = node.environmentname, self._flow, node.nodelist
        if re.fullmatch(EQUATION, name):
            flow.runs.append(maths(node.latex_verbatim(), displayed=True))
        elif name in _TABLES:
            rows = [[self.blocks_of(cell) for cell in _split(line, "&")] for line in _split(inside, "\\")]
            flow.add_blocks(table(rows))
        elif name in _LISTS:
            options = "".join(each.latex_verbatim() for each in _argument(node))
            self._lists.append(_labels(name, options, len(self._lists)))
            with flow.nested():
                self._add_all(inside, style)
            self._lists.pop()
        else:
            flow.end_paragraph()
            self._add_all(inside[self._open(node) :], style)
            flow.end_paragraph()

    def _open(self, node: Node) -> int:
        """Gives an environment its title or label. Returns how many of its nodes that took."""
        name = node.environmentname.rstrip("*")
        name = self._source.theorems.get(name, name).lower()
        titled = bool(node.nodelist) and isinstance(node.nodelist[0], tex.LatexGroupNode)
        if name == "frame" and titled:
            self._flow.add_heading(self._line(node.nodelist[:1]), _HEADINGS["frametitle"])
        elif name.endswith("block") and titled:
            self._flow.start_item([Run(self._line(node.nodelist[:1]), bold=True), Run(": ")])
        elif name in (*_PROBLEMS, *_THEOREMS) or node.environmentname in self._source.theorems:
            self._counts[name] += 1
            label = name.capitalize() + f" {self._counts[name]}" * (name in _PROBLEMS)
            called = self._line(_argument(node))
            term = [Run(" ("), Run(called, bold=True), Run(")")] if called else []
            self._flow.start_item([Run(label), *term, Run(". ")])
            return 0
        return titled and (name == "frame" or name.endswith("block"))


def _macro(node: Node) -> str:
    return getattr(node, "macroname", None) or getattr(node, "specials_chars", "")


def _argument(node: Node) -> list[Node]:
    """The content of the last one."""
    last = node.nodeargd.argnlist[-1] if node.nodeargd and node.nodeargd.argnlist else None
    return getattr(last, "nodelist", [last] if last else [])


def _split(nodes: list[Node], separator: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if _macro(node) == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _labels(kind: str, options: str, depth: int) -> Iterator[str]:
    if kind in ("itemize", "description"):
        return repeat("•")
    if kind == "choices":
        return (f"{counted(n, 'upperLetter')}." for n in count(1))
    if re.search(r"\\roman|^\W*i\W*$", options) or (depth > 1 and not options):
        return (f"({counted(n, 'lowerRoman')})" for n in count(1))
    if re.search(r"\\alph|^\W*a\W*$", options) or depth:
        return (f"({counted(n, 'lowerLetter')})" for n in count(1))
    return (f"{n}." for n in count(1))
