"""A course's own terms, and which of them could be mistaken for another without being right."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import log, log10

from agents_lib.practice.notes.statements import Statement, role_of
from agents_lib.practice.notes.wording import SYMBOL, masked
from rag_lib.searching.keywords import STOPWORDS, stem, terms
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.words import tokens

MOST_WORDS = 5
RECURS, OFTEN, WIDER = 3, 10, 4
TECHNICAL = 1.0  # A word is, if the course uses it this many powers of ten more often than others do.
# Words with which writers of any subject talk about it.
_IDLE = frozenset(
    terms(
        """note notation example question answer problem solution proof remark important exception recall warning
        caution hint tip goal aim idea motivation summary conclusion introduction overview definition result
        case way thing fact point reason part kind type sort form aspect issue notion concept discussion comment
        first second third last next previous following final original corresponding resulting associated overall
        basic general particular specific certain various different similar simple main key new entire whole given
        appropriate desired typical practical useful good bad little lot one two three four many several use using
        must may also always never yes pro con advantage disadvantage date time due deadline instructor email
        room lecture chapter week reading homework source
        alternatively interpretation get keep make take try avoid domain"""
    )
)
_SMALL = STOPWORDS | {
    "since",
    "although",
    "though",
    "whereas",
    "thus",
    "hence",
    "however",
    "also",
    "every",
    "many",
}
_WORD = rf"(?!(?:{'|'.join(sorted(_SMALL - {'s'}))})\b)[A-Za-z][\w’'-]*"
GIVEN_A_NAME = re.compile(
    rf"\b(?:called|known as|termed|referred to as) (?:an? |the )?({_WORD}(?: {_WORD}){{0,3}})(?=[,.;]|"
    r" \(| (?:of|and|or|which|because|since|for|in)\b)|"
    rf"\b[Tt]he ({_WORD}(?: {_WORD})? (?:property|theorem|law|principle|rule|method|algorithm|effect|criterion))\b"
)
_PAIR = re.compile(
    rf"\b(?:[Tt]he|[Aa]n?) ({_WORD} {_WORD})(?=[,.;]| (?:is|of|and|in|for|to|that|with|has)\b)"
)
_SAME = re.compile(
    r"\b(or|also|sometimes|called|known|referred|i\.e|synonym\w*|equivalent\w*|same|interchangeabl\w)\b|\("
)
_NOT_PROSE = re.compile(
    r"[=<>^_|\\{}\[\]*+~@#]|\b[A-Za-z]\(|[a-z]{2}[A-Z]|\d[a-z]{1,2}\b|\w\"\w| \"[ .,]|\w- \w| [,.]|"
    r"\d[A-Z(]|\)[’\']|\b(?!i\.e|e\.g|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[efnst]|o[fnr]|u[ps]|pi|ms|cm|kg|my|vs|co-|"
    r"re-)(?<![’\'])[a-z]{2}\b|[a-z] To\b"
)


@dataclass(frozen=True)
class Term:
    """A quality, such as "stable", is what a thing is said to be. The rest are things."""

    name: str
    is_quality: bool = False
    statement: Statement = field(compare=False, repr=False, kw_only=True)

    @cached_property
    def key(self) -> tuple[str, ...]:
        return tuple(terms(self.name))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self.key)

    @cached_property
    def initials(self) -> str:
        return "".join(
            word[0] for word in re.split("[ -]", self.name) if word not in ("of", "the", "")
        ).upper()

    @cached_property
    def is_plural(self) -> bool:
        head = re.split(r" (?:of|in|for|to|on) ", self.name)[0]
        return bool(re.search(r"(?<![siu’'])(?<!ic)(?<!serie)(?<!bia)s$|(?:ria|ena|uli)$", head))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    singular = re.sub(r"(?<=[a-z]{3})(?:ies|y|(?<=ss)es|(?<![siu])s)$", "", name)
    words = re.escape(singular).replace(r"\ ", "[ -]").replace(r"\-", "[ -]")
    return re.compile(rf"(?<![\w-]){words}(?:y|ies|e?s)?(?![\w-])", re.IGNORECASE)


def mentions(name: str, prose: str) -> Iterator[re.Match[str]]:
    """In the singular or the plural."""
    return _pattern(name).finditer(prose)


class Vocabulary:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.named: list[Term] = []
        self._using: dict[str, list[Statement]] = {}
        self._with: dict[str, set[int]] = defaultdict(set)
        for place, statement in enumerate(statements):
            for each in statement.stems:
                self._with[each].add(place)
        text = " ".join(each.prose for each in statements)
        self._counts = Counter(tokens(text))
        self._size = max(1, self._counts.total())
        self._lower = set(re.findall(r"(?<![\w-])[a-z][\w-]+", text))

    def term(
        self, name: str, statement: Statement, *, is_quality: bool = False, is_entry: bool = False
    ) -> Term | None:
        """None unless the words could name something that a course teaches."""
        words = name.split()
        if not (
            words
            and len(words) <= MOST_WORDS
            and len(name) > 2
            and re.fullmatch(r"[^\W\d_][\w’'/ –-]*", name)
        ):
            return None
        small = [word for word in words if word.lower() in _SMALL]
        if {words[0], words[-1]} & set(small) or set(small) - {
            "of",
            "the",
            "in",
            "to",
            "and",
            "on",
            "for",
            "by",
        }:
            return None
        stems = terms(name)
        if set(stems) <= _IDLE or (
            is_entry and ((stems[0] in _IDLE and len(stems) < 3) or stems[-1].isdigit())
        ):
            return None
        opens = statement.text.startswith(name) or name in statement.headings or is_entry
        for word in words if name in statement.headings else words[:1] * opens:
            is_written_small = word.lower() in self._lower or word.lower() in statement.name.split()
            if (word[1:].islower() or name in statement.headings) and is_written_small:
                name = name.replace(word, word.lower(), 1)
        return Term(name, is_quality, statement=statement)

    def learn(self, defined: Iterable[Term]) -> None:
        """Its `named` terms are those, and what it sets in bold, heads a section with, or says things are called."""
        found = {self._spelling(each): each for each in defined}
        for statement in (each for each in self.statements if each.role != "aside"):
            titles = [each for each in statement.headings[-1:] if not (statement.place or role_of(each))]
            given = [each[1] or each[2] for each in GIVEN_A_NAME.finditer(statement.prose)]
            for name in (*statement.bold, *titles, *given):
                term = self.term(re.sub(r" ?\(.*", "", name), statement)
                if (
                    term
                    and self._spelling(term) not in found
                    and " and " not in name
                    and self._is_a_name(term)
                ):
                    found[self._spelling(term)] = replace(term, name=self._as_written(term))
        for term in self._recurring():
            found.setdefault(self._spelling(term), term)
        self.named = list(found.values())

    def named_in(self, text: str) -> tuple[Term, ...]:
        prose = masked(text)
        stems = set(terms(prose))
        return tuple(each for each in self.named if each.stems <= stems and any(mentions(each.name, prose)))

    def using(self, term: Term) -> list[Statement]:
        if term.name not in self._using:
            self._using[term.name] = [
                each for each in self._having(term.stems) if any(mentions(term.name, each.prose))
            ]
        return self._using[term.name]

    def weight(self, stems: Iterable[str]) -> float:
        """More for rarer words."""
        return sum(log((1 + len(self.statements)) / (0.5 + len(self._with.get(each, ())))) for each in stems)

    def are_synonyms(self, one: Term, other: Term) -> bool:
        """They may be, if the course ever says "one, or the other", or one is the other's initials."""
        if one.name.rstrip("s") == other.initials or other.name.rstrip("s") == one.initials:
            return True
        for prose in (each.prose for each in self._having(one.stems | other.stems)):
            for a in mentions(one.name, prose):
                for b in mentions(other.name, prose):
                    between = prose[min(a.end(), b.end()) : max(a.start(), b.start())]
                    if len(between) < 40 and _SAME.search(between):
                        return True
        return False

    def is_wider(self, one: Term, other: Term) -> bool:
        """Of two kinds of a thing, one that is spoken of far more often may take in the other."""
        return one.key[-1] == other.key[-1] and len(self.using(one)) > WIDER * max(
            RECURS, len(self.using(other))
        )

    def says_too(self, statements: Iterable[Statement], stems: frozenset[str], share: float) -> bool:
        """Whether one of them has that share of these words."""
        limit = share * self.weight(stems)
        return any(
            self.weight(stems & each.stems) >= limit
            for each in statements
            if not stems.isdisjoint(each.stems)
        )

    def is_legible(self, text: str) -> bool:
        """Scans run words together, and a formula that was not read as one is debris."""
        prose = masked(text)
        return not _NOT_PROSE.search(prose.replace(SYMBOL, "x")) and all(
            self._counts[word] > RECURS or commonness(word) > (1 if len(word) > 4 or word.isdigit() else 2.8)
            for word in tokens(prose)
        )

    def is_its_own(self, word: str) -> bool:
        return (
            any(
                self._counts[each] >= RECURS and stem(each) in self._technical
                for each in word.split("-")[-1:]
            )
            and word in self._lower
        )

    def density(self, stems: frozenset[str]) -> float:
        """The share of them that are the course's own words, and not everyone's."""
        return len(stems & self._technical) / max(1, len(stems))

    @cached_property
    def _technical(self) -> frozenset[str]:
        rates = {word: log10(1e9 * count / self._size) for word, count in self._counts.items() if count > 1}
        return (
            frozenset(stem(word) for word, rate in rates.items() if rate - commonness(word) > TECHNICAL)
            - _IDLE
        )

    def _having(self, stems: frozenset[str]) -> list[Statement]:
        places = set.intersection(*(self._with.get(each, set()) for each in stems))
        return [self.statements[place] for place in sorted(places)]

    def _recurring(self) -> Iterator[Term]:
        """Pairs of its own words that it keeps using. A last word that many pairs have is too wide to name."""
        pairs: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for pair in _PAIR.findall(statement.prose):
                pairs[pair].append(statement)
        found = [self.term(pair, using[0]) for pair, using in pairs.items() if len(using) >= OFTEN]
        own = [each for each in found if each and self.density(each.stems) == 1 and self._is_a_name(each)]
        heads = Counter(each.key[-1] for each in own)
        return (each for each in own if heads[each.key[-1]] <= RECURS and not each.name.endswith("ed"))

    def _as_written(self, term: Term) -> str:
        """In running text, and not in a heading's capitals."""
        found = (each for statement in self.using(term) for each in mentions(term.name, statement.prose))
        forms = Counter(each[0] for each in found if each.start() and len(each[0]) == len(term.name))
        return max(forms, key=forms.__getitem__, default=term.name)

    def _is_a_name(self, term: Term) -> bool:
        is_plain = _IDLE.isdisjoint((term.key[0], term.key[-1])) and not term.name.isupper()
        is_a_thing = len(term.key) > 1 or re.search(r"(ing|ion|ity|ance|ence|gram|ism|ment)$", term.name)
        return bool(is_plain and is_a_thing and self.density(term.stems)) and len(self.using(term)) >= RECURS

    @staticmethod
    def _spelling(term: Term) -> str:
        """The same for "low-pass filter" and "lowpass filters"."""
        return "".join(term.key)
