import os
import sys

NICENESS = 5


def give_way() -> None:
    """Let answers go before this thread's work. Only Linux can lower one thread and not its process."""
    if sys.platform == "linux" and os.nice(0) < NICENESS:
        os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
