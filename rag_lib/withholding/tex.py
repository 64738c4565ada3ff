"""TeX that prints one thing for students and another for staff."""

import re
from collections.abc import Iterator

from pylatexenc.latex2text import get_default_latex_context_db

from rag_lib.withholding import looks
from rag_lib.withholding.looks import BOLD, COLOUR, HIGHLIGHT, ITALIC, PLAIN, UNDERLINE, Line, Look
from rag_lib.withholding.suspect import Suspect, is_placeholder, names_answers
from rag_lib.withholding.tex_definitions import (
    INVISIBLE,
    SWITCH,
    Definition,
    concealing,
    definitions,
    group_end,
)

_UNREAD = re.compile(
    r"\\begin\{([vV]erbatim|lstlisting|minted|tikzpicture|circuitikz|comment)\}.*?\\end\{\1\}|\\verb\*?(\W)[^\n]*?\2",
    re.DOTALL,
)
_COMMENT = re.compile(r"(\\.)|%.*")
_USE = re.compile(r"\\begin\{(?P<environment>\w+)\*?\}|\\(?P<command>[A-Za-z]+)\*?")
# The keys of the exam, exsheets, eqexam and moodle packages, which no file of the course defines.
_KEY = re.compile(
    r"\\(?:fillin|answerline)\s*\[\s*[^]\s]|\\\w*correct\w*choice\b|\\blank\s*(?:\[[^]]*\])?\{\D|\\Ans1|\\item\*",
    re.IGNORECASE,
)
_NOT_IN_HANDOUT = re.compile(r"<[^<>\n]*(?:handout: *0|beamer)[^<>\n]*>\s*\{?\s*(?:\\\w+\{)?(?:\w+\W+){3}")
_ENDS_QUESTION = re.compile(
    r"\s*(?:\\(?:item|question|part|(?:sub)*section|problem)\b|\\end\{|\\begin\{(?:problem|question|exercise)|\Z)"
)
_LENGTH = re.compile(r"\W*[\d.]+(cm|mm|in|pt|em|ex)\W*")
_PEOPLE = ("instructor", "instructors", "teacher", "grader", "staff")
_ORDINARY = re.compile(
    r"text\w+|\w*(space|box|ref|cite|note|section|caption|graphics|input|hints?|marks?|points?|title|line)\w*"
    r"|(sub)*(problem|question|exercise|part|choice|item)\w*|\w*(choices|boxes|tabular|table|figure|matrix|list)\w*"
    r"|enumerate|itemize|description|center|flush\w+|minipage|multicols|quot\w+|document|proof|theorem|lemma|definition"
    r"|example|remark|tasks|align\w*|gather|equation|cases|algorithm\w*|frame\w*|label|url|SI|si|qty|num|ce|emph|paragraph"
)
_LOOKS = {
    **dict.fromkeys(["textbf", "bf", "bfseries", "mathbf", "alert"], BOLD),
    **dict.fromkeys(["textit", "emph"], ITALIC),
    **dict.fromkeys(["underline", "uline"], UNDERLINE),
    **dict.fromkeys(["hl", "colorbox", "fbox", "boxed"], HIGHLIGHT),
    **dict.fromkeys(["color", "textcolor"], COLOUR),
}
_TOKEN = re.compile(
    r"\\(begin|end)\{(\w+)\}(?:\[[^]]*\])?|\\([A-Za-z]+)\*?((?<=color)\{\w[^{}]*\}|(?<=colorbox)\{\w+\})?|(\\\\|\n\s*\n)|\\?(.)",
    re.DOTALL,
)
_LIST = re.compile(r"enumerate|itemize|questions|\w*parts|\w*choices|\w*checkboxes")


def doubt(file: Suspect) -> str:
    source = _UNREAD.sub("", file.source)
    text = _COMMENT.sub(r"\1", source)
    # Authors also switch versions by commenting out one of two definitions.
    defined = [*definitions(text), *definitions("\n".join(re.findall(r"^\s*%+(.*)", source, re.MULTILINE)))]
    body = _without_definitions(text.split(r"\begin{document}")[-1].split(r"\end{document}")[0])
    if name := _holder_of_answers(file, body, defined, concealing(defined, source, is_sheet=file.is_sheet)):
        return f"it has text in `{name}`, which may be printed only in some versions"
    if SWITCH.search(body) or _NOT_IN_HANDOUT.search(body):
        return "it has text that is printed only in some versions"
    if _KEY.search(body):
        return "it gives the answers to its blanks or its choices"
    if not file.is_sheet:
        return ""
    if INVISIBLE.search(body) or file.gives_away(re.findall(r"\\[hv]?phantom\{([^{}\\]{2,})\}", body)):
        return "it has text that is printed invisibly"
    return looks.doubt(_lines(body, defined))


def _holder_of_answers(file: Suspect, body: str, defined: list[Definition], hiding: set[str]) -> str:
    """By what its definition does. Where the definition is in another file, by its name or by where it stands."""
    own = {each.name for each in defined}
    for use, name, inside, end in _uses(body):
        if name in hiding and use["command"] and not inside and _has_own_text(name, defined):
            return name
        if is_placeholder(inside):
            continue
        if name in hiding:
            return name
        if _LENGTH.fullmatch(inside) or (name in _PEOPLE and len(inside.split()) < 6):
            continue
        if not file.is_sheet:  # A lecture prints the solutions of its examples.
            if name not in own and names_answers(name) and use["environment"] != "solution":
                return name
        elif names_answers(name) or (
            name not in own and _may_be_an_answer(name, inside, body, use.start(), end)
        ):
            return name
    return ""


def _without_definitions(body: str) -> str:
    for each in reversed(list(definitions(body))):
        body = body[: each.start] + body[each.end :]
    return body


def _uses(body: str) -> Iterator[tuple[re.Match[str], str, str, int]]:
    """Each command or environment, with what it holds and where it ends."""
    for use in _USE.finditer(body):
        if name := use["environment"]:
            end = body.find(rf"\end{{{name}", use.end())
            end = len(body) if end < 0 else end
            yield (
                use,
                name,
                re.sub(r"^\[[^]]*\]|\\vspace\*?\{[^{}]*\}", "", body[use.end() : end]),
                end + len(name) + 6,
            )
            continue
        end = use.end()
        while argument := re.compile(r"\s?\{|\[[^]]*\]").match(body, end):
            end = group_end(body, argument.end() - 1) if argument[0][-1] == "{" else argument.end()
        yield use, use["command"], body[use.end() : end], end


def _has_own_text(name: str, defined: list[Definition]) -> bool:
    """A command with no argument holds the answer itself, or is a switch for what follows."""
    bodies = [each.body for each in defined if each.name == name]
    return not bodies or any(SWITCH.search(body) for body in bodies)


def _may_be_an_answer(name: str, inside: str, body: str, start: int, end: int) -> bool:
    """Text at the end of a question, in a command that some other file defines."""
    follows_question = re.search(r"(?:[.?$)_]|\\\]|\\end\{\w+\})\s*$", body[max(0, start - 40) : start])
    if (
        not follows_question
        or not _ENDS_QUESTION.match(body, end)
        or _ORDINARY.fullmatch(name)
        or name in _LOOKS
    ):
        return False
    known = get_default_latex_context_db()
    return (
        bool(inside)
        and name != "end"
        and not (known.get_macro_spec(name) or known.get_environment_spec(name))
    )


def _lines(body: str, defined: list[Definition]) -> list[Line]:
    styles = {name: frozenset([look]) for name, look in _LOOKS.items()}
    for each in defined:
        styles[each.name] = frozenset(
            _LOOKS[name] for name in re.findall(r"\\(\w+)", each.body) if name in _LOOKS
        )
    lines: list[Line] = []
    runs: list[tuple[str, Look]] = []
    groups, waiting, lists = [PLAIN], PLAIN, -1
    depth: int | None = None
    for edge, environment, command, shade, gap, character in _TOKEN.findall(body + "\n\n"):
        if edge or gap or command in ("item", "question", "part", "choice") or "section" in command:
            if made := looks.line(runs, depth):
                lines += made
                depth = None
            runs = []
            lists += {"begin": 1, "end": -1}[edge] if _LIST.fullmatch(environment) else 0
            depth = lists if command and "section" not in command else depth
        look = styles.get(command or environment, PLAIN)
        if "red" in shade and COLOUR in look:
            look = looks.coloured(255, 0, 0)
        if character == "{" or edge == "begin":
            groups.append(groups[-1] | waiting | look)
        elif character == "}" or edge == "end":
            groups = groups[:-1] or groups
        elif command in ("bf", "bfseries", "color"):
            groups[-1] |= look
        elif character:
            runs.append((character.replace("\n", " ").replace("$", ""), groups[-1]))
        waiting = look if command else PLAIN
    return lines
