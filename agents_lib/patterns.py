"""How the agents match a student's words: any one of several wordings, in any letter case."""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)
