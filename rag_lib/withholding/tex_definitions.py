"""The commands and environments that a TeX file defines, and which of them can keep their text from print."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

# A test of a switch. Tests of the engine, the mode, the page or an argument are none, nor is the symbol \iff.
SWITCH = re.compile(
    r"(?<!\\newif)\\(?!iff\b|if(?:mmode|[hv]mode|inner|dim|odd|void|pdf\w*|xetex|luatex|false|true|blank|strempty|case)\b)"
    r"(?!if(?:x|num|cat)?\s*(?:\\\w+|\\\\|&)?\s*(?:\\detokenize\{)?#|if\w+\{(?:\\(?:equal|isempty)\{(?:\}\{)?)?#)"
    r"(?:if[A-Za-z@]*|(?:not|un)(?:toggle|bool)|opt(?=\{)|tagged|untagged|processifversion|IfEq\w*|IfStrEq)(?![A-Za-z])"
)
INVISIBLE = re.compile(r"\\(?:text)?color\{white\}|\\(?:invisible|censor|blackout)\b")
_DISCARDS = re.compile(r"\\[hv]?phantom\s*\{[^{}]*(?:\{[^{}]*)?#|\\setbox\s*(?:0|\\z@)|\\comment\b|\\@gobble")
_PRINTS_ANSWER = re.compile(r"(?<![\\\w])(?:Solution|Answer|Ans|Key)s?\b", re.IGNORECASE)
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?new(?:command|environment|robustcmd|tcolorbox|theorem)|providecommand|DeclareRobustCommand|[gex]?def"
    r"|(?:New|Renew|Declare|Provide)(?:Document(?:Command|Environment)|Environ))\*?"
    r"\s*(?:\{\s*\\?(?P<braced>[A-Za-z@*]+)\s*\}|\\(?P<bare>[A-Za-z@]+))(?P<arguments>(?:\s*\[[^]]*\]|\s*#\d)*)\s*(?=\{)"
)
_VERSIONED = re.compile(
    r"\\(?:(?:ex|in)clude(?:comment|version)|specialcomment|markversion|Newassociation)\s*\{(\w+)\}"
    r"|\\let\s*\\(\w+)\s*=?\s*\\(?:comment|@gobble|iffalse|iftrue|phantom)\b"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


class Definition(NamedTuple):
    name: str
    body: str
    drops_text: bool
    start: int
    end: int


def group_end(text: str, start: int) -> int:
    """The place after the brace that closes the one at `start`."""
    depth = 0
    for found in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    return len(text)


def definitions(text: str) -> Iterator[Definition]:
    done = 0
    for found in _DEFINITION.finditer(text):
        if found.start() < done:
            continue
        how, groups, done = found["how"].lower(), [], found.end()
        for _ in range(1 + ("document" in how) + how.endswith("environment")):
            if opening := re.compile(r"\s*\{").match(text, done):
                done = group_end(text, opening.end() - 1)
                groups.append(text[opening.end() : done - 1])
        signature = re.sub(r"\{[^{}]*\}", "", groups.pop(0)) if "document" in how else ""
        stated = re.findall(r"^\s*\[(\d)\]|#(\d)", found["arguments"])
        count = len(re.findall("[a-zA-Z]", signature)) or max((int(a or b) for a, b in stated), default=0)
        body, optional = " ".join(groups), found["arguments"].count("[") > 1
        needed = [r"\BODY"] if how.endswith("environ") else [f"#{n + 1}" for n in range(optional, count)]
        drops = "theorem" not in how and any(each not in body for each in needed)
        yield Definition(found["braced"] or found["bare"], body, drops, found.start(), done)


def concealing(defined: list[Definition], text: str, *, is_sheet: bool) -> set[str]:
    """Those that drop an argument, test a switch or print "Solution", and those that are built on them."""
    bodies: dict[str, str] = defaultdict(str)
    for each in defined:
        bodies[each.name] += f" {each.body}"
    names = {first or second for first, second in _VERSIONED.findall(text)} - {"comment"}
    # A lecture's heading often takes more arguments than it prints.
    names |= {each.name for each in defined if each.drops_text and (is_sheet or "#3" not in each.body)}
    names |= {each.name for each in defined if is_sheet and _PRINTS_ANSWER.search(each.body)}
    names |= {
        name for name, body in bodies.items() if any(p.search(body) for p in (SWITCH, INVISIBLE, _DISCARDS))
    }
    while (
        more := {
            name for name, body in bodies.items() if names & set(re.findall(r"(?:\\|\\begin\{)(\w+)", body))
        }
        - names
    ):
        names |= more
    return names
