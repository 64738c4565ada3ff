"""Which runs of lines to show: the likeliest that fit, cut only where little is lost."""

import numpy as np

from rag_lib.answers.signals import Candidates
from rag_lib.searching.keywords import Positions
from rag_lib.word_scores import Floats

# What a cut costs at each `Bond`, and each further passage, as a share of the chance of holding the answer.
CUTS = np.array([0.0, 0.002, 0.008, 0.03, 0.07, 0.3])
WHOLE_ITEMS = np.array(
    [0.0, 0.002, 0.04, 0.05, 0.05, 0.3]
)  # A rule's exception may be in any of its sentences.
OPENING = 0.008
CITATION = 75  # Characters.
PADDING = 3e-5  # A character that adds less chance than this is left out, though there is room.
STEPS = 9


def join(
    candidates: Candidates, chances: Floats, room: int, citation: int = CITATION, cuts: Floats = CUTS
) -> list[Positions]:
    """Each run as places in `candidates.lines`, in the course's order. They take about `room` characters.

    A line whose chance is below 0 is one to avoid.
    """
    lines = candidates.corpus.lines
    sizes = lines["size"][candidates.lines].astype(np.intp) + 4
    bonds = np.append(lines["bond"], 0)
    opens, closes = cuts[bonds[candidates.lines]], cuts[bonds[candidates.lines + 1]]
    # The next line may qualify or refute a likely one, and the one before sets its scene.
    likely = chances.clip(0)
    worth = chances + 0.15 * candidates.before(likely) + 0.08 * candidates.after(likely)
    costs = list(zip(candidates.follows.tolist(), (opens + OPENING).tolist(), closes.tolist(), strict=True))

    up_to = [0, *np.cumsum(sizes).tolist()]

    def at(price: float) -> tuple[list[range], int]:
        runs = _best_runs((worth - price * sizes).tolist(), costs, price * citation)
        return runs, sum(up_to[run.stop] - up_to[run.start] + citation for run in runs)

    # The price of a character is raised until what is worth it fits.
    best, size = at(PADDING)
    if size > room:
        best, low, high = [], PADDING, 100 * PADDING
        for _ in range(STEPS):
            runs, size = at(price := (low * high) ** 0.5)
            best, low, high = (best, price, high) if size > room else (runs or best, low, price)
    return _filled(
        [place for run in best for place in run] or [int(chances.argmax())],
        worth,
        sizes,
        opens,
        closes,
        candidates.follows,
        room,
        citation,
    )


def _best_runs(gains: list[float], costs: list[tuple[bool, float, float]], citation: float) -> list[range]:
    """Viterbi's method, over being inside a run and outside of one."""
    outside, inside = 0.0, -np.inf
    closed: tuple | None = None  # A chain of (start, end, the runs before).
    start, before = 0, closed
    for place, (gain, (follows, opens, closes)) in enumerate(zip(gains, costs, strict=True)):
        if not follows or outside - opens - citation > inside:
            inside, start, before = outside - opens - citation, place, closed
        inside += gain
        if inside - closes > outside:
            outside, closed = inside - closes, (start, place + 1, before)
    runs = []
    while closed:
        runs.append(range(closed[0], closed[1]))
        closed = closed[2]
    return runs[::-1]


def _filled(
    chosen: list[int],
    worth: Floats,
    sizes: Positions,
    opens: Floats,
    closes: Floats,
    follows: np.ndarray,
    room: int,
    citation: int,
) -> list[Positions]:
    """One price seldom uses all the room, so the best stretch that still fits is added, and so on."""
    count = len(worth)
    shown = np.zeros(count + 1, dtype=bool)  # The last place stands for what lies beyond both ends.
    shown[chosen] = True
    first = np.repeat(np.arange(count), 10)
    last = np.minimum(first + np.tile(np.arange(10), count), count - 1)
    stretch = np.cumsum(~follows)
    unbroken = stretch[first] == stretch[last]
    first, last = first[unbroken], last[unbroken]
    above, below, goes_on = first - 1, last + 1, np.append(follows[1:], False)

    def total(values: np.ndarray) -> np.ndarray:
        sums = np.concatenate(([0], np.cumsum(values)))
        return sums[below] - sums[first]

    gain, size = total(worth), total(sizes)
    while True:
        starts = shown[:-1] & ~(np.append(False, shown[:-2]) & follows)
        left = room - sizes[shown[:-1]].sum() - citation * starts.sum()
        after, before = shown[above] & follows[first], shown[below] & goes_on[last]
        passages = 1 - after * 1 - before
        cost = size + citation * passages
        value = gain - PADDING * cost - OPENING * passages
        value -= np.where(after, -1, 1) * opens[first] + np.where(before, -1, 1) * closes[last]
        value[(cost > left) | (total(shown[:-1]) > 0)] = 0
        if value[best := value.argmax()] <= 0:
            places = np.flatnonzero(shown)
            return np.split(places, np.flatnonzero(starts[places])[1:])
        shown[first[best] : last[best] + 1] = True
