from core_lib.identity import Caller

ANA, BEN = Caller(role="student", id="s1"), Caller(role="student", id="s2")


def talk(tutor, *messages, thread_id="t", **options):
    """The last reply."""
    return [tutor.ask(message, thread_id=thread_id, **options) for message in messages][-1]
