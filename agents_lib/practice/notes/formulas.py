"""Choose the formula. Only those that the notes name are asked for, and no step of a derivation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from agents_lib.practice.notes.asking import OPTIONS, is_a_topic, question, setting
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import Statement
from agents_lib.practice.notes.variations import depths, near_misses, relations
from agents_lib.practice.notes.vocabulary import Vocabulary
from agents_lib.practice.notes.wording import (
    GAP,
    SYMBOL,
    capitalised,
    masked,
    points_elsewhere,
    quoted,
    stands_alone,
    unlinked,
    words_in,
)
from core_lib.markup import MATHS
from rag_lib.searching.keywords import terms

LONGEST, LONGEST_SIDE = 230, 130  # Characters of TeX.
_REMARK = re.compile(r"\s*\\quad ?\((?:\\text\{(?P<words>[^{}]*)\}|[\d.]+)\)\s*$")
_RANGE = re.compile(r",(?= ?(?:\\quad|\\forall|[|\w\\]))|\\text\{ ?for |\\quad|\\forall")
_UNFIT = re.compile(
    r"\\(begin|[Ll]ong\w*arrow|\w*[Rr]ightarrow|underline|overset|underbrace|label|tag|ref)|&|\\\\"
)
_DERIVES = re.compile(
    r"\b(gives?|giving|yields?|we (have|get|obtain|see|find)|becomes|rewrit\w+|substitut\w+|same|also|now)\b"
)
_QUALIFIES = re.compile(
    r"\b(for( all| any| every| some)?|where|and|with|of|an?|let|exists( an?)?|only if) $(?<!only if )",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"(by|from|since|after|as|if|no|for|in|with|only|ideally|fixed|\w+ing (?=the|by|$))\b|.*\b(is|are|by|definition)\b",
    re.IGNORECASE,
)
_IN_WORDS = re.compile(r"positive|negative|greater|less than|at (least|most)|exceed")
_CONTRARY = {
    "=": "<>",
    ">": "<=",
    "<": ">=",
    r"\geq": [r"\leq", "="],
    r"\leq": [r"\geq", "="],
    r"\subseteq": [r"\supseteq", "="],
}


@dataclass(frozen=True)
class Formula:
    """It reads `left`, `relation`, `right`, `condition`. `name` is what the notes call it, if anything."""

    statement: Statement
    lead: str
    name: str
    left: str
    relation: str
    right: str
    condition: str
    after: str

    @property
    def printed(self) -> str:
        return f"${self.left} {self.relation} {self.right}{self.condition}$"


def formulas_in(statements: list[Statement], vocabulary: Vocabulary) -> Iterator[Formula]:
    for statement in (each for each in statements if each.role not in ("aside", "example")):
        if statement.block.kind == "formula":
            is_titled = (
                not statement.place and len(statement.headings) > 1 and words_in(statement.heading) <= 6
            )
            yield from _parsed(statement, "", statement.text, "", statement.heading * is_titled, vocabulary)
        elif statement.formulas:
            yield from _displayed(statement, vocabulary)
        else:
            yield from islice(_in_line(statement, vocabulary), 1)


def _displayed(statement: Statement, vocabulary: Vocabulary) -> Iterator[Formula]:
    lead, after = unlinked(statement.text), statement.rest * (len(statement.formulas) == 1)
    is_whole = (
        not points_elsewhere(f"{lead} {after}".replace("the following", "")) and words_in(lead + after) < 60
    )
    is_named = is_whole and (_is_stated(statement) or _names_it(statement, lead, vocabulary))
    is_a_condition = is_whole and re.match(r"(For|If|When|With|In) [^.]*[,:]$", lead)
    for place, tex in enumerate(statement.formulas):
        if is_named and not place:
            yield from _parsed(statement, f"{lead}\n", tex, f"\n{after}" * bool(after), "", vocabulary)
        else:
            found = _parsed(statement, f"{lead}\n" * bool(is_a_condition), tex, "", "", vocabulary)
            yield from (each for each in found if each.name)


def _in_line(statement: Statement, vocabulary: Vocabulary) -> Iterator[Formula]:
    text = unlinked(statement.whole if statement.role == "result" else statement.text)
    is_summed_up = (
        statement.role == "summary" and vocabulary.named_in(text) and stands_alone(text, personal=True)
    )
    if (_is_stated(statement) or is_summed_up) and not points_elsewhere(text):
        for found in MATHS.finditer(text):
            lead = text[: found.start()]
            if (
                words_in(lead) > 3
                and not _QUALIFIES.search(lead)
                and not masked(lead).rstrip().endswith(SYMBOL)
            ):
                yield from _parsed(statement, lead, found[0], text[found.end() :], "", vocabulary)


def _is_stated(statement: Statement) -> bool:
    return statement.role in ("definition", "result") and statement.place < 2


def formula_questions(formula: Formula, others: list[Formula], vocabulary: Vocabulary) -> Iterator[Made]:
    statement, is_equation = formula.statement, formula.relation in ("=", r"\equiv", r"\approx")
    beside = [(f"${each.right}$", each.statement) for each in others if _is_beside(formula, each)]
    if (
        formula.name == statement.heading
        and len(beside) < OPTIONS - 1
        and not (vocabulary.named_in(formula.name) and " " in formula.name)
    ):
        return
    slips = [(f"${each}$", statement) for each in near_misses(formula.right)] if is_equation else []
    if wrong := beside if len(beside) >= OPTIONS - 1 else slips:
        key, gap = f"${formula.right}$", f"${formula.left} {formula.relation}$ {GAP}"
        gap += f" ${formula.condition.lstrip(', ')}$" * bool(formula.condition)
    elif (
        formula.relation in _CONTRARY
        and not _IN_WORDS.search(formula.lead)
        and (not is_equation or (statement.role == "result" and re.search(r"[(\[]|sum", formula.left)))
    ):
        key, gap = f"${formula.relation}$", f"${formula.left}$ {GAP} ${formula.right}{formula.condition}$"
        wrong = [(f"${each}$", statement) for each in _CONTRARY[formula.relation]]
    else:
        return
    if (
        len(formula.right) > 10
        and gap.endswith(GAP)
        and formula.right in formula.lead + formula.after + formula.left
    ):
        return
    lead = formula.lead + f"{formula.name}:\n" * bool(formula.name)
    stem = setting(statement, ["equal" * (key == "$=$")], unlike=formula.name) + quoted(
        f"{lead}{gap}{formula.after}"
    )
    whole = f"{lead}{formula.printed}{formula.after}"
    yield question(
        "formula",
        f"{statement.lecture} {formula.left[:8]} {formula.relation} {formula.name}",
        statement,
        f"Which completes the formula?\n\n{stem}",
        key,
        wrong,
        whole,
    )


def _is_beside(formula: Formula, other: Formula) -> bool:
    """Both stand under headings of their own, side by side, and neither is the other written differently."""
    own, its = formula.statement, other.statement
    are_titled = formula.name == own.heading and other.name == its.heading != own.heading
    are_together = own.block.page == its.block.page and own.headings[:-1] == its.headings[:-1]
    differ = (
        other.left != formula.left
        and formula.right not in other.printed
        and other.right not in formula.printed
    )
    return are_titled and are_together and differ and formula.relation == other.relation == "="


def _names_it(statement: Statement, lead: str, vocabulary: Vocabulary) -> bool:
    prose, named = masked(lead), vocabulary.named_in(lead)
    if not (named or statement.bold) or not stands_alone(lead, personal=True) or _DERIVES.search(prose):
        return False
    if any(prose.rstrip(":").casefold() == each.name.casefold() for each in named):
        return True
    says_what = re.search(r"\b(defined?|given by|is|are|if|satisf\w+|has|called|assumes)\b", prose)
    return bool(says_what) and bool(
        statement.bold or re.match(r"(The|An?) ", prose) or statement.role == "summary"
    )


def _parsed(
    statement: Statement, lead: str, printed: str, after: str, name: str, vocabulary: Vocabulary
) -> Iterator[Formula]:
    """A remark in its margin names it, if that is no reason or condition."""
    tex = printed.strip("$ ").rstrip(".,")
    if remark := _REMARK.search(tex):
        tex, words = tex[: remark.start()], remark["words"] or ""
        is_a_name = 1 < words_in(words) <= 4 and vocabulary.density(frozenset(terms(words))) >= 0.5
        is_a_name = is_a_name and not _REASON.match(words) and (not lead or lead.endswith(",\n"))
        name = name or (capitalised(words) if is_a_name and is_a_topic(statement.heading) else "")
    depth = depths(tex)
    if not (depth and printed.startswith("$") and (lead or name)) or len(tex) > LONGEST or _UNFIT.search(tex):
        return
    end = next((each.start() for each in _RANGE.finditer(tex) if not depth[each.start()]), len(tex))
    found = [each[0] for each in relations(tex[:end])]
    if not (len(found) == 1 or found == ["=", "="]) or tex[end:].count("=") > ("dots" in tex[end:]):
        return
    last, index = (
        relations(tex[:end])[-1],
        re.search(r"\\sum_\{(\w) ?=", tex[relations(tex[:end])[-1].end() :]),
    )
    if index and re.match(rf"\w[\[(]{index[1]}[\])]", tex):
        return  # It sums over its own variable, so it was misprinted.
    left, right = tex[: last.start()].strip(), tex[last.end() : end].strip()
    if (
        left
        and right
        and len(right) <= LONGEST_SIDE
        and not re.search(r"\d\.\d{3}|\\text(?!\{ ?[a-z]{2,6}\})", right)
    ):
        yield Formula(statement, lead, name, left, last[0], right, tex[end:], after)
