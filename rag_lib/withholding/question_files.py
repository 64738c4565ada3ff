"""Questions with their keys, in the formats that learning platforms import."""

import re

from rag_lib.documents import Block
from rag_lib.readers import suffix
from rag_lib.withholding.suspect import Suspect

_MATHS = re.compile(r"\$\$.{1,2000}?\$\$|\$[^$\n]{1,300}\$", re.DOTALL)
_GIFT = re.compile(
    r"(?P<after>[?.!] ?)?(?<![\w\\}\]^_`])\{\s*"
    r"(?:[=~](?!(?:html|latex|tex|openxml)\})[^{}]+|#\s*=?-?\d[^{}]*|(?P<truth>T|F|TRUE|FALSE)\s*(?:#[^{}]*)?)\}"
)
_GIFT_HEAD = re.compile(r"^(\$CATEGORY:|::[^:\n]+::)", re.MULTILINE)
_KEYED = re.compile(
    r"\{\d*:[A-Z_]{2,16}:[^{}]*[=%]"  # Moodle's embedded answers
    r"|^[B-J][.)] .*\s(?:ANSWER|ANS): ?[A-J]\b"  # Aiken and ExamView
    r"|^(?:[a-hA-H][.)] .*\s\*[b-hB-H][.)] |\*[aA][.)] .*\s\*?[bB][.)] )",  # Respondus and text2qti
    re.MULTILINE,
)
_KEYED_SOURCE = re.compile(
    r"<answer\s[^>]*fraction=|<respcondition\b|<(?:qti-)?correct-?response\b"  # Moodle XML and QTI
    r"|^(?:MC|MA|TF|FIB|NUM|MAT)\t[^\t\n]+\t\S"  # Blackboard
    r"|^exsolution:|\banswer\(.*correct *= *T",  # R/exams and learnr
    re.MULTILINE | re.IGNORECASE,
)
_TEXT_FORMATS = (".txt", ".md", ".markdown", ".rmd", ".qmd")


def doubt(file: Suspect) -> str:
    source = file.source if suffix(file.path) in _TEXT_FORMATS else ""
    keyed = holds_keys(file.content.blocks) or _KEYED_SOURCE.search(source) or _KEYED.search(source)
    return "it is a file of questions with their keys" if keyed else ""


def holds_keys(blocks: list[Block]) -> bool:
    text = "\n".join(block.text for block in blocks if block.kind not in ("code", "formula"))
    keys = list(_GIFT.finditer(_MATHS.sub("", text)))
    is_headed = bool(keys and _GIFT_HEAD.search(text))
    keys = [key for key in keys if key["after"] or not key["truth"]]  # Elsewhere {T} is a set.
    is_dense = len(keys) > 1 and len(text) < 1000 * len(keys)
    return (
        is_headed or is_dense or any("?" in (key["after"] or "") for key in keys) or bool(_KEYED.search(text))
    )
