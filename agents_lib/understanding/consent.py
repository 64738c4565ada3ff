"""Whether a message is wholly a yes, or wholly a no. No classifier and no model has a say in a yes."""

import re

LONGEST = 120
_IT = r"(?:(?:that|this|it|the plan|plan|the note|that (?:one|time|slot|plan))(?:'?s| is)?)"
_GOOD = (
    r"(?:good|great|fine|perfect|ok(?:ay)?|correct|better|lovely|excellent|awesome|brilliant|cool|nice|ideal)"
)
_YES = (
    r"y(?=[.!]?$)|ye+s+|ye+a*h?|ye[pa]+|yup|ya|yah|aye|ok(?:ay)?|kk?|sure(?: thing)?|alright|all right|"
    r"(?:i )?(?:approved?|confirm(?:ed)?|accept(?:ed)?|agreed?)(?: it| that)?|i'?m (?:sure|happy with (?:it|that))|"
    r"absolutely|definitely|certainly|of course|for sure|deal|go ahead|go for it|go on|proceed|please do|"
    r"(?:let'?s )?(?:do|go with) (?:it|that|this)|let'?s go|lock (?:it|that) in|lgtm|👍|i'?ll take it|"
    rf"(?:i )?(?:love|like) (?:it|that)|that'?s (?:right|it|the one)|(?:that|this) one|"
    r"that'?ll (?:do|work)|sounds like a plan|"
    rf"(?:{_IT} )?(?:(?:looks|sounds|seems|all|much) )?{_GOOD}|"
    rf"(?:{_IT} )?(?:works|suits(?: me)?|(?:looks|sounds) right)|"
    r"(?:that|it)(?: would|'d) be (?:great|good|perfect)|oui|s[ií]|ja|sim|نعم"
)
_NO = (
    r"n(?=[.!]?$)|no+|nope|nah|(?:i )?decline|reject|never ?mind|nvm|not (?:now|yet)|no need|forget (?:it|that)|"
    r"(?:i )?(?:don'?t|do not)(?: (?:do|want|book|send|save|cancel|move|ask) (?:it|that|this|them))?(?!\s\w)|"
    r"leave it|scrap (?:it|that)|stop|abort|maybe later|i changed my mind|non|nein|não|لا"
)
_POLITE = (
    r"please|pl[sz]|thanks(?: a lot| so much)?|thank you(?: so much| very much)?|thx|ty|ta|cheers|"
    r"(?:for|to) me|to (?:them|staff)|then|now|and|actually|sorry|oh|as is|mate|man"
)
_DEED = (
    r"(?P<verb>book|cancel|move|send|save|keep|use|ask|pass|hand|submit|replace|overwrite|change)"
    r"(?P<object> (?:it|that|this|them|staff|me|"
    r"(?:the|my) (?:plan|note|request|message|session|slot|booking|staff|old|new))"
    r"(?: one| plan)?(?: in| on| over| off)?)?"
)
_PHRASE = re.compile(
    rf"[\s,.!;:)-]*(?:(?P<no>{_NO})|(?P<yes>{_YES})|(?P<polite>{_POLITE})|(?P<deed>{_DEED}))(?![\w'])"
)
# After an offer to ask staff, this closes the matter as often as it accepts.
_TAKES_LEAVE = re.compile(rf"(?:(?:oh|ok(?:ay)?|alright|all right|{_GOOD})\W*)+(?:thank|thx|ty|cheers).*")


def read_consent(message: str, deed: str = "") -> bool | None:
    """None unless all of it says the one thing. `deed` has the verbs for what a yes would do."""
    if len(message) > LONGEST:
        return None
    text, position, said = message.lower().replace("’", "'").rstrip(" .!:)🙂😊🙏"), 0, set()
    while phrase := _PHRASE.match(text, position):
        said.add(_meaning(phrase, deed.lower()) if phrase["deed"] else phrase.lastgroup)
        position = phrase.end()
    said.discard("polite")
    if "ask" in deed and _TAKES_LEAVE.fullmatch(text):
        return None
    return said == {"yes"} if position == len(text) and said in ({"yes"}, {"no"}) else None


def _meaning(phrase: re.Match[str], deed: str) -> str:
    """Repeating the question's own verb is a yes. A bare "cancel" to "Cancel it?" could be either."""
    verb = phrase["verb"]
    if verb == "keep" and "old" in (phrase["object"] or ""):
        return "no"
    if verb in deed:
        return "unclear" if phrase.string == "cancel" else "yes"
    undoes = verb == "cancel" or (verb == "keep" and any(each in deed for each in ("cancel", "replace")))
    return "no" if undoes and deed else "unclear"
