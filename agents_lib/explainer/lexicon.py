"""General words, sorted by what they can do to a claim. A subject's own terms are in none of these lists.

Lists are English. In another language every word counts as a term, so only close wording is supported.
"""

from rag_lib.searching.keywords import STOPWORDS, stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def _by_first(groups: list[str]) -> dict[str, str]:
    return {stem(word): stem(group.split()[0]) for group in groups for word in group.split()}


# Each line is one scale. Words between two bars say the same, and another part of the line says otherwise.
_SCALES = """
increase rise rose risen raise grow grew grown up higher greater larger bigger more above exceed boost strengthen \
stronger climb high large big strong amplify выше больше растёт увеличивает \
| decrease fall fell fallen drop reduce lower down smaller less fewer below shrink decline diminish weaken weaker \
decay low small little weak attenuate ниже меньше падает уменьшает
maximum highest largest greatest biggest strongest | minimum lowest smallest least weakest
fast faster quick quicker quickly rapid rapidly | slow slower slowly gradual gradually
long longer lengthen | short shorter shorten brief
wide wider widen broad broader broaden stretch expand | narrow narrower compress squeeze squash
before earlier early prior precede до | after later late afterwards после
first | last
past | future
inside within внутри | outside beyond снаружи
left leftward | right rightward
positive | negative
same identical alike unchanged | different differ distinct unlike | opposite
true | false
add plus sum | subtract minus | multiply multiplication product | divide division ratio quotient
double twice | half halve | triple
forward forwards | backward backwards
allow let permit enable pass | prevent block stop reject forbid
keep preserve retain maintain conserve | lose lost remove eliminate destroy discard
absorb | release emit
attract | repel
better best improve | worse worst worsen
easy easier | hard harder difficult
start begin began begun | end finish
always всегда | usually typically generally normally often tend обычно часто | sometimes occasionally | rarely seldom
all every each any все | most | some several | few
atleast | atmost
necessary | sufficient enough
only solely alone только
"""
_PARTS = [[part.strip() for part in line.split("|")] for line in _SCALES.strip().splitlines()]
SCALE_OF = {stem(part.split()[0]): number for number, parts in enumerate(_PARTS) for part in parts}

_PLAIN_SYNONYMS = """
be is are was were been being
if when whenever provided unless once если когда
because since due потому
cause lead produce create generate yield give gave given trigger
need require must
become became turn convert
depend rely
determine decide govern dictate
show shown reveal indicate demonstrate tell
find found obtain get compute calculate
change vary alter modify
contain include consist comprise hold
happen occur arise
about approximately roughly around nearly almost
can may might could
"""
_SYNONYMS = """
move shift slide
rebuild reconstruct recover restore
exchange swap interchange
buy purchase bought
build built construct
write written express represent
study studied examine
"""
SAME_AS = _by_first(
    [*(part for parts in _PARTS for part in parts), *filter(None, (_PLAIN_SYNONYMS + _SYNONYMS).splitlines())]
)

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: str(value) for value, word in enumerate(_COUNTING.split())}
NUMBERS |= {"twenty": "20", "hundred": "100", "thousand": "1000", "second": "2", "third": "3", "fourth": "4"}

_NEGATING = """
not no never none nor neither cannot without unless nothing nobody hardly absent lack lacks fail fails не нет без ни
"""
NEGATORS = frozenset(_NEGATING.split())
LIMITS = _stems("usually sometimes rarely most some few atleast atmost")
HEDGES = LIMITS | {"can"}
PLAIN_VERBS = frozenset(stem(line.split()[0]) for line in _PLAIN_SYNONYMS.strip().splitlines())
COPULA = "be"
UNIVERSAL = stem("all")
# Small words that say which part of a sentence is which.
LINKS = _stems("be can if because than to into from per")

# What a tutor wraps a fact in. Adding one of these adds no fact.
PLAIN = (
    frozenset(map(stem, STOPWORDS))
    | PLAIN_VERBS
    | _stems(
        """
        regardless assume assuming possible
        actually also basically directly essentially exactly precisely just merely really simply purely still even
        thus therefore hence consequently however whereas although though instead rather contrast conversely
        meanwhile already together overall entire entirely whole completely fully specifically particular well
        mean meant call name term known know refer define definition describe say said state explain note notice
        word idea fact thing something everything anything way kind sort case example instance reason result
        amount number quantity value place matter sense key main basic simple general given corresponding respective
        make made take took taken use put go goes went come came look see seen think consider treat regard view
        apply act work help serve play role follow appear seem lie sit stay remain leave carry bring involve
        equal equivalent correspond belong exist present possess provide offer ensure guarantee manage achieve
        form reach run send feed receive respond arrive perform proceed handle deal figure check want able
        another own itself themselves someone people person one ones original new resulting various across
        throughout along toward towards via upon among whose whatever everywhere else elsewhere like back
        это является называется называют значит означает также именно
        """
    )
)
