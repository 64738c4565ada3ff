"""The reply to a student in distress. It is fixed text: no model writes it, and none can fail it."""

from core_lib.identity import Caller
from core_lib.markup import escape

ANY_CAMPUS = "Your university's counselling or health service is there for exactly this."
WORDS = """\
I am really sorry that you are going through this, and I am glad you said so. You matter more than any \
course or exam, and you deserve help from a person, which I am not.

- **If you or someone else may be in danger, call your local emergency number now** (112, 911 or 999).
- To talk to someone at any hour, call or text **988** in the US and Canada, or call **116 123** in the UK \
and Ireland. findahelpline.com lists free lines in other countries.
- {support}
- If you can, tell someone you trust how you feel, and stay near them today.

I have left a note for the course staff. {limit}, so please do not wait for them. The studying can wait."""


def comfort(support: str, caller: Caller) -> str:
    anonymous = caller.role == "guest"
    limit = "You are not signed in and they cannot reach you" if anonymous else "They may not see it at once"
    return WORDS.format(support=escape(support) or ANY_CAMPUS, limit=limit)
