"""The locks that a change to a course calls for. It may close a document, and never opens one."""

from dataclasses import replace
from datetime import datetime

from rag_lib.ingest.appraisal import Standing
from rag_lib.ingest.duplicates import LEAST_SAMPLE, is_sheet_of, only_in, share
from rag_lib.ingest.identity import AddsNothing
from rag_lib.locks import Lock, Locks, State, matches
from rag_lib.storing.history import History, Stay, present

BORROWED = 0.6  # Of a file's text, for it to be an extract from another, or to have taken another in.
WITHHELD_BEFORE = "it was withheld before, and only a release opens it"
_FIRMEST_FIRST: list[State] = ["locked", "doubt", "guarded", "scheduled", "released"]


def guard(
    locks: Locks, standings: list[Standing], history: History, adds_nothing: AddsNothing, now: datetime
) -> None:
    """`history` is the course's before the change."""
    review = _Review(locks, history, adds_nothing, now)
    decided = {standing.lineage.id: review.lock_for(standing) for standing in standings}
    locks.documents |= {document: lock for document, lock in decided.items() if lock}


class _Review:
    def __init__(self, locks: Locks, history: History, adds_nothing: AddsNothing, now: datetime) -> None:
        self._locks, self._adds_nothing, self._now = locks, adds_nothing, now
        self._before = present(history)
        self._hidden = [stay for stay in history if locks.hides(stay.document, stay.key, now)]
        self._open = [stay for stay in self._before.values() if not locks.hides(stay.document, stay.key, now)]

    def lock_for(self, standing: Standing) -> Lock | None:
        lock = self._inherited(standing)
        if (not lock or lock.state != "locked") and (pattern := self._newly_matched(standing)):
            unreleased = lock.unreleased if lock else ()
            lock = Lock("locked", f"it matches the lock on {pattern}", unreleased=unreleased)
        if lock and lock.state == "released":
            lock = self._released(lock, standing)
        elif lock and lock.state != "scheduled":
            return _kept(lock, standing)
        elif standing.concerns:
            return _closed(standing, lock)
        elif standing.opens or standing.closes:
            lock = self._scheduled(lock, standing)
        if (not lock or lock.state in ("released", "scheduled")) and (lender := self._lender(standing, lock)):
            return _closed(standing, lock, "doubt", f"it repeats text of {lender.path}, which is withheld")
        return lock

    def _inherited(self, standing: Standing) -> Lock | None:
        """Of several, staff's own lock holds, then a release of this very file, then the firmest."""
        documents = self._locks.documents
        locks = [documents[each] for each in sorted(standing.lineage.forebears) if each in documents]
        if not locks:
            return None

        def firmness(lock: Lock) -> tuple[bool, bool, bool, int]:
            covers = lock.state == "released" and standing.shown.key in lock.released
            return (
                lock.state != "locked",
                not covers,
                not lock.holds(self._now),
                _FIRMEST_FIRST.index(lock.state),
            )

        firmest = min(locks, key=firmness)
        unreleased = {key for lock in locks for key in lock.unreleased} - set(firmest.released)
        return replace(firmest, unreleased=tuple(sorted(unreleased)))

    def _newly_matched(self, standing: Standing) -> str | None:
        if not self._locks.patterns or self._is_untouched(standing):
            return None
        # A file of a format that was not read had no lock of its own, and so comes as new.
        earlier = [s.path for s in self._before.values() if s.document == standing.lineage.id and s.key]
        for pattern in self._locks.patterns:
            if any(matches(pattern, file.path) for file in standing.lineage.files) and not any(
                matches(pattern, path) for path in earlier
            ):
                return pattern
        return None

    def _released(self, lock: Lock, standing: Standing) -> Lock:
        shown = standing.shown
        # A later release of the tutor may read the same files otherwise. Staff have seen those.
        reread = standing.guessed if self._is_untouched(standing) and shown.key in lock.released else set()
        if fresh := {
            tag: why for tag, why in standing.concerns.items() if tag not in {*lock.concerns, *reread}
        }:
            return _closed(replace(standing, concerns=fresh), replace(lock, released=()))
        lock = replace(lock, concerns=tuple(sorted({*lock.concerns, *standing.concerns})))
        if shown.key in lock.released:
            return lock
        earlier = lock if not lock.holds(self._now) else replace(lock, released=())
        if any(self._adds_nothing(shown.key, key) for key in lock.released):
            return replace(lock, released=(*lock.released, shown.key))
        if any(stay.key in lock.unreleased and stay.text == shown.text for stay in self._hidden):
            return _closed(standing, earlier, "guarded", "this version of it was never released")
        if standing.concerns:
            return _closed(standing, earlier, "guarded", "it has changed since it was released")
        return lock

    def _scheduled(self, lock: Lock | None, standing: Standing) -> Lock:
        """A later export may put its opening off, or close it sooner."""
        opens = max(filter(None, [standing.opens, lock.opens if lock else None]), default=None)
        has_closed = lock and lock.closes and lock.closes <= self._now
        closes = lock.closes if lock and has_closed else standing.closes
        return Lock("scheduled", "the platform gave it dates", opens, closes)

    def _lender(self, standing: Standing, lock: Lock | None) -> Stay | None:
        """A withheld file whose text this one would be the first to show."""
        shown = standing.shown
        was_there = any(stay.key == shown.key and stay.document == shown.document for stay in self._open)
        if was_there or not shown.text or (lock and shown.key in lock.released):
            return None
        own = standing.lineage.forebears
        is_waiting = bool(lock and lock.holds(self._now))  # For a date, together with its earlier versions.
        for stay in self._hidden:
            taken, extract = share(stay, shown), share(shown, stay)
            if is_sheet_of(shown, stay):
                is_related = bool(own) and taken >= BORROWED
            else:
                is_related = not is_waiting if stay.document in own else max(taken, extract) >= BORROWED
            if is_related and len(only_in(shown, stay, self._open)) >= LEAST_SAMPLE:
                return stay
        return None

    def _is_untouched(self, standing: Standing) -> bool:
        earlier = ((file, self._before.get(file.path)) for file in standing.lineage.files)
        return all(stay and stay.key == file.key for file, stay in earlier)


def _closed(standing: Standing, before: Lock | None, state: State | None = None, reason: str = "") -> Lock:
    tag, why = next(iter(standing.concerns.items()), ("", ""))
    return Lock(
        state or ("doubt" if tag == "doubt" else "guarded"),
        reason or why,
        concerns=tuple(sorted({*standing.concerns, *(before.concerns if before else ())})),
        released=before.released if before else (),
        unreleased=before.unreleased if before else (),
    )


def _kept(lock: Lock, standing: Standing) -> Lock:
    """It stays closed. Only the reason follows what the document now is."""
    concerns = tuple(sorted(standing.concerns))
    if concerns == lock.concerns or lock.state == "locked":
        return replace(lock, concerns=concerns)
    certain = [why for tag, why in standing.concerns.items() if tag != "doubt"]
    released = lock.released if set(concerns) <= set(lock.concerns) else ()
    if lock.state == "doubt" and not certain:
        return replace(lock, concerns=concerns, released=released)
    reason = next(iter(certain), WITHHELD_BEFORE)
    return replace(lock, state="guarded", reason=reason, concerns=concerns, released=released)
