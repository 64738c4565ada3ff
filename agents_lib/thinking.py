"""A reasoning model's thinking, kept apart from its reply."""

from collections.abc import Callable, Iterable, Iterator

OPENING, CLOSING = "<think>", "</think>"
REASONING_FIELD = "reasoning_content"  # Of a message's `additional_kwargs`, as LangChain's providers name it.


def without_thinking(pieces: Iterable[str], on_thinking: Callable[[str], object]) -> Iterator[str]:
    """The reply after any `<think>` block, which some servers leave in it. A tag may come in pieces."""
    pieces, pending = iter(pieces), ""
    for piece in pieces:
        pending = (pending + piece).lstrip()
        if not OPENING.startswith(pending):
            break
    if pending.startswith(OPENING):
        pending = pending.removeprefix(OPENING)
        while CLOSING not in pending and (more := next(pieces, None)) is not None:
            on_thinking(pending[: -len(CLOSING)])
            pending = pending[-len(CLOSING) :] + more
        thought, _, pending = pending.partition(CLOSING)
        on_thinking(thought)
    yield pending
    yield from pieces


def after_thinking(reply: str) -> str:
    """Likewise for a whole reply. Some chat templates open the block themselves, so only its end shows."""
    return reply.rpartition(CLOSING)[2].partition(OPENING)[0].strip()
