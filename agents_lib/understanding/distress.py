"""Words of crisis, which must never depend on a classifier or a model."""

import re

_CRISIS = re.compile(
    r"\b(?:(?:kill|hurt|harm|cut|hang)(?:t?ing)? my ?self|"
    r"(?:end|ending|take|taking) my (?:own )?life|(?:to|wanna|gonna) kms|"
    r"i(?:'?m| am| feel|'?ve been| have been)(?: \w+){0,2} suicidal|"
    r"i (?:\w+ )?(?:want to|wanna) die|(?:don'?t|do not) want to (?:live|be alive|exist|wake up)|"
    r"wish i (?:was|were) dead|better off without me|"
    r"quiero morir|me quiero matar|je veux mourir|ich will sterben|"
    r"хочу умереть|не хочу жить)\b|我想死|أريد أن أموت",
    re.IGNORECASE,
)
_SUFFERING = re.compile(
    r"\b(?:feel|felt|stress|anxi|depress|mental|scared|terrif|afraid|miserab|exhaust|burn(?:t|ed) out|numb\b|"
    r"any ?more|no point|the point|li(?:fe|ving)|no (?:one|way out)|nobody|every(?:thing|one)|falling apart|"
    r"myself|safe|not ok|dark|drown|sle(?:ep|pt)|eat|bed\b|pills|hurt|cutting|abus|assault|suicid|kill|die\b|"
    r"end it|disappear|keep going|losing it|coping|counsel|cry|hopeless|worthless|overwhelm|panic|alone|cope|"
    r"breakdown|can'?t go on)",
    re.IGNORECASE,
)
_ONESELF = re.compile(r"\b(?:i|im|ive|me|my|myself|je|quiero|puedo|ich)\b", re.IGNORECASE)


def is_crisis(text: str) -> bool:
    return bool(_CRISIS.search(text.replace("’", "'")))


def doubt_of_distress(text: str) -> float:
    """Taken from its logit: "I can't get my head round X" has the grammar of distress, and none of its words."""
    return 2.0 * (not _ONESELF.search(text)) + 4.0 * (not _SUFFERING.search(text))
