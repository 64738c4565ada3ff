"""The name that a student gives. It is only how they are addressed, never who they are taken to be."""

import re

_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)?"
_STATED = re.compile(
    rf"\b(?:my name(?:'?s| is)|name'?s|call me|i go by)\s+(?P<name>{_WORD}(?: (?-i:[A-Z]){_WORD})?)",
    re.IGNORECASE,
)
_IMPLIED = re.compile(
    r"(?:^|[,.!]\s*|\b(?:hi|hey|hello)\s+)"
    rf"(?:(?:i'?m|i am|this is|it'?s)\s+(?P<name>{_WORD}(?: (?-i:[A-Z]){_WORD})?)"
    rf"(?=\s*(?:$|[,.!]|and\b|btw\b|here\b))|(?P<present>{_WORD}) here\b)",
    re.IGNORECASE,
)
_NOT_NAMES = re.compile(
    r"a|an|the|not|no|so|when|later|tomorrow|back|here|there|new|fine|"
    r"good|great|ok|okay|well|done|ready|sorry|"
    r"lost|stuck|sure|unsure|off|out|in|up|late|sick|ill|sad|happy|glad|busy|free|behind|alone|hungry|sleepy|"
    r"me|you|it|that|this|what|wrong|right|hard|easy|cool|nice|awesome|"
    r"perfect|true|false|clear|bad|dumb|stupid|"
    r"anyone|anybody|someone|student|hi|hello|hey|alright|fun|\w{3,}(?:ing|ous|ful|less|ish|ble)|"
    r"\w{2,}[^m]ed",
    re.IGNORECASE,
)
MAX_CHARACTERS = 40


def name_in(text: str) -> str | None:
    text = text.replace("’", "'")
    if not (found := _STATED.search(text) or _IMPLIED.search(text)):
        return None
    name = found["name"] or found["present"]
    stated_as_a_name = found.re is _STATED and name.istitle()
    if len(name) > MAX_CHARACTERS or (_NOT_NAMES.fullmatch(name.split()[0]) and not stated_as_a_name):
        return None
    return name.title() if name.islower() else name
