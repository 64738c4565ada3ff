"""Whether a file's content shows worked solutions to its problems, whatever the file is called."""

import re

from rag_lib.documents import Block, Category, Content
from rag_lib.ingest.other_languages import ANSWER_LABELS
from rag_lib.problems.numbering import is_key_heading
from rag_lib.withholding.question_files import holds_keys

_SOLUTION = re.compile(
    r"(?:^\W*(?:\(?\w{1,3}[.)]\s*)?|[.?!)\]]\s+)"
    r"(?:(?:Model|Worked|Sample|Suggested|Correct|Final)\s+[SsAa]|[SA])(?i:olutions?|oln?|nswers?|ns|nswer key)"
    r"(?:\s+(?:to|for|of)\s+(?i:problem|question|exercise)s?)?(?:\s*\(?[\d.]*\w?\))?(?:\s*\d[\d.]*)?\s*(?:[:.—–]|\s-\s|$)"
    r"|^\W*(?:Решение|Ответ)\s*\."
    rf"|(?:^\W*(?:\(?\w{{1,3}}[.)]\s*)?|[.?。？]\s*)(?:{'|'.join(ANSWER_LABELS.split())})\s*[:：】]"
    r"|^\W*(?:answer|solution):|(?:^\W*|\s[(\[])Ans(?:wer)?\s?[:.=]|\b[Tt]he correct answers? (?:is|are):"
    r"|^\W*(?:Show|Reveal|Click (?:here )?(?:for|to see)) (?i:(?:the )?(?:answer|solution)s?)\b"
)
_REPLY = re.compile(r"A ?\d{0,2}[:.] ")  # After "Q1." or "Q:".
_QUERY = re.compile(r"Q ?\d{0,2}[:.] ")
_TICKED = re.compile(
    r"^• \[x\] |[(\[]correct( answer)?[)\]]$|^(• )?[✓✔✅☑☒]|^(• |\(?[a-h][.)] ).*([✓✔✅←]|\s\*|<-+)( ?correct)?$",
    re.IGNORECASE,
)
# As nbgrader and Otter mark the code that they take out of the students' copy.
_SOLVED_CODE = re.compile(r"(?:#|//|%) ?BEGIN SOLUTION.*\n\s*[^\s#/%]|[^\s#] +# ?SOLUTION\b")
_PROBLEM = re.compile(r"\W*(problem|question|exercise|task|q|задача)\s*\.?\s*\d", re.IGNORECASE)
_ITEM = re.compile(r"\d{1,2}[.)]\s")
_EXAMPLE = re.compile(r"\W*(worked\s+)?(example|пример)\b", re.IGNORECASE)
_BLANK = re.compile(r"[\s_.…\\]*(\((?!\w\)).{0,20}\)|\[.{0,20}\]|_+\s*\w{0,8})?$")
_NEXT_ITEM = re.compile(r"\(?(\d{1,2}|[a-z])[.)]\s")
_INVITATION = re.compile(
    r"(write|type|put|enter|insert)?\s*your (answer|solution|code)"
    r"|\W*(todo|will be|posted|total\b\W*\d+ ?(marks|points))",
    re.IGNORECASE,
)


def shows_solutions(content: Content, category: Category) -> bool:
    blocks = content.blocks
    if _marks_its_answers(blocks, category):
        return True
    solved = [index for index in range(len(blocks)) if _is_solved(blocks, index)]
    if category in ("assignment", "exam"):
        return any(_last_label(blocks, index) != "example" for index in solved)
    # Lectures work examples and the odd exercise. A sheet of solutions is problems from its start.
    labels = [_last_label(blocks, index) for index in solved]
    answers = "problem" in labels or labels.count("item") > 1
    opening = next(
        (i for i, b in enumerate(blocks) if _PROBLEM.match(b.text) or _ITEM.match(b.text)), len(blocks)
    )
    preamble, whole = (sum(len(block.text) for block in part) for part in (blocks[:opening], blocks))
    only_problems = preamble < max(200, 0.1 * whole) and "example" not in labels
    return answers and (category != "lecture" or only_problems)


def _marks_its_answers(blocks: list[Block], category: Category) -> bool:
    if any(block.kind == "code" and _SOLVED_CODE.search(block.text) for block in blocks):
        return True
    if holds_keys(blocks):
        return True
    if category not in ("assignment", "exam"):
        return False  # What follows would be a to-do list, a lesson in grammar or a page of FAQs.
    ticked = sum(bool(_TICKED.search(block.text)) for block in blocks)
    replies = sum(
        bool(_QUERY.match(one.text) and _REPLY.match(other.text) and not third.text.startswith("B"))
        for one, other, third in zip(blocks, blocks[1:], [*blocks[2:], Block("")], strict=False)
    )
    return ticked > 1 or replies > 1


def _is_solved(blocks: list[Block], index: int) -> bool:
    """A solution's label with something after it, and not a space left for the student."""
    if is_key_heading(blocks, index):
        return True
    label = _SOLUTION.search(blocks[index].text)
    if not label or (blocks[index].kind == "row" and ":" not in label[0]):
        return False
    rest = blocks[index].text[label.end() :]
    if not rest.strip() and index + 1 < len(blocks):
        rest = blocks[index + 1].text
        if _PROBLEM.match(rest) or (_NEXT_ITEM.match(rest) and label[0].strip().startswith("Answer:")):
            return False
    return not _BLANK.fullmatch(rest) and not _INVITATION.match(rest.strip())


def _last_label(blocks: list[Block], index: int) -> str:
    """What the solution at `index` solves."""
    numbered = False
    for block in reversed(blocks[max(0, index - 60) : index + 1]):
        if _PROBLEM.match(block.text):
            return "problem"
        if _EXAMPLE.match(block.text):
            return "item" if numbered else "example"
        numbered |= bool(_ITEM.match(block.text))
    return "item" if numbered else ""
