"""Markdown whose rendering leaves text out: R Markdown and Quarto chunks, conditions, site templates and drafts."""

import re

from markdown_it import MarkdownIt

from rag_lib.withholding import html
from rag_lib.withholding.suspect import Suspect, is_placeholder, names_answers, only_sets_up

CONDITIONAL = "it has text that is shown only in some versions"
HIDDEN_CODE = "it has code that its rendered form hides"
FOR_STAFF = "it has parts that are marked as answers or as for staff"

_FENCE = re.compile(
    r"^[ >]*(?P<fence>`{3,}|~{3,})(?P<head>[^\n`]*)\n(?P<body>.*?)^[ >]*(?P=fence)", re.MULTILINE | re.DOTALL
)
_HEAD_OPTION = re.compile(r"([\w.-]+) *= *(\"[^\"]*\"|'[^']*'|[^,}]+)")
_BODY_OPTION = re.compile(r"^ *(?:#\| *|:)([\w.-]+): *(.*)\n", re.MULTILINE)
_DEFAULTS = re.compile(r"opts_chunk\$set\(([^\n]*(?:\n[^\n)]*)*)|^execute:\n((?: +.*\n)+)", re.MULTILINE)
_SWITCHES = ("echo", "include", "eval", "results", "output")
_FIXED = re.compile(
    r"(?i:true|false|t|f|asis|hide|hold|markup|fenced)|[\"'].*|[-\dc(:) ]+|.*(is_\w+_output|interactive|require).*"
)
_OFF = ("FALSE", "F", "false")
# The switches that knitr itself has. Any other is a hook of the author's.
_KNITR = re.compile(
    r"echo|include|eval|message|warning|error|cache.*|collapse|tidy.*|prompt|highlight|purl|autodep|split|strip\.white"
    r"|external|sanitize|crop|output|exercise.*"
    r"|(fig|out|tbl|code|dev|layout|paged|df|R)[.-].*|comment|results|messages|warnings"
)
_ATTRIBUTES = re.compile(r"^ *:{3,} *(\{[^{}\n]*\}|[\w-]+)(.*\n+.*)|\](\{[^{}\n]*\})", re.MULTILINE)
_CONDITION = re.compile(
    r"`\{?r\}? +(?:if|ifelse|switch)\b(?![^`]*is_\w+_output)[^`]*(?:params|sol|answ|key|show|<!--|\w+ \w+ \w+ \w+)"
    r"|\{%-? *(?:if|unless)\b[^%]*%\}(?:(?!\{%)[^<])*?\w \w|\{\{[<%] *(?:if|solution|answer)|\{#(?: [^#{}\n]+){3} #\}"
)
# A comment is sure to be left out in reading unless it runs over a blank line.
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_PARAMETER = re.compile(r"\bparams(?:\$|\[\[[\"'])([\w.]+)")
_TEMPLATE = re.compile(r"opts_(?:template|hooks)\$set\(")
_INLINE_CALL = re.compile(r"`\{?r\}? +(?:\w+::)?(\w+)\(")
_WEB_EXERCISES = ("fitb", "mcq", "longmcq", "torf")  # Each takes its key.
_DRAFT = re.compile(
    r"\A\s*---\n(?:(?!---).*\n)*?(?:published: *false|(?:draft|hidden|private): *true)\b", re.IGNORECASE
)
_HIDING_TAG = re.compile(r"(remove|hide)[-_](cell|input)|\b(hide|hidden|remove|private)\b(?![-_])")
_DIRECTIVE = re.compile(r"^ *\.\. +([\w:-]+?):: *(.*)(?:\n +:class: (.*))?", re.MULTILINE)
_PARSER = MarkdownIt("commonmark").enable("table")


def doubt(file: Suspect) -> str:
    if _DRAFT.match(file.source):
        return "it is marked as a draft"
    if file.is_sheet and (
        _TEMPLATE.search(file.source) or any(map(names_answers, _PARAMETER.findall(file.source)))
    ):
        return CONDITIONAL
    calls = _INLINE_CALL.findall(file.source)
    if any(name in _WEB_EXERCISES or names_answers(name) for name in calls):
        return FOR_STAFF
    return text_doubt(file, file.source)


def text_doubt(file: Suspect, source: str) -> str:
    defaults = {
        name: value.strip()
        for found in _DEFAULTS.finditer(source)
        for name, value in re.findall(r"(echo|include|eval) *[=:] *([^,)\n]+)", found[0])
    }
    chunks = (
        _chunk_doubt(file, found["head"].strip(), found["body"], defaults)
        for found in _FENCE.finditer(source)
    )
    prose = _FENCE.sub("", source)
    boxes = (_box_doubt(file, box or span, after) for box, after, span in _ATTRIBUTES.findall(prose))
    if reason := next(filter(None, (*chunks, *boxes)), CONDITIONAL if _CONDITION.search(prose) else ""):
        return reason
    if file.gives_away(text for text in _COMMENT.findall(prose) if "\n\n" in text):
        return "it has text in a comment"
    marked = re.sub(r"(?<![=\w])==(\w[^=\n]*)(?<! )==", r"<mark>\1</mark>", prose)
    marked = re.sub(r"\[([^][\n]+)\]\{(style=[^{}]+)\}", r"<span \2>\1</span>", marked)
    marked = re.sub(r"\\textcolor\{(\w+)\}\{([^{}]+)\}", r'<span style="color:\1">\2</span>', marked)
    return html.page_doubt(file, _PARSER.render(marked)) if file.is_sheet or "<" in prose else ""


def restructured_doubt(file: Suspect) -> str:
    for name, argument, classes in _DIRECTIVE.findall(file.source):
        if file.is_sheet and names_answers(f"{name} {classes} {argument if name == 'container' else ''}"):
            return FOR_STAFF
    return ""


def tags_doubt(file: Suspect, tags: str, body: str, *, is_code: bool) -> str:
    """Of a notebook's cell, or of one that is written as Markdown."""
    if is_placeholder(body):
        return ""
    if names_answers(tags):
        return FOR_STAFF
    if _HIDING_TAG.search(tags) and is_code:
        return HIDDEN_CODE if file.is_sheet and not only_sets_up(body) else ""
    is_hidden = _HIDING_TAG.search(tags) and (file.is_sheet or "hide" not in tags)
    return CONDITIONAL if is_hidden and len(body.split()) > (0 if file.is_sheet else 5) else ""


def _chunk_doubt(file: Suspect, head: str, body: str, defaults: dict[str, str]) -> str:
    code = _BODY_OPTION.sub("", body)
    if not head.startswith("{") or is_placeholder(code):
        return ""
    own = {name: value.strip() for name, value in (*_HEAD_OPTION.findall(head), *_BODY_OPTION.findall(body))}
    options, is_prose = defaults | own, bool(re.match(r"\{(asis|block|comment)", head))
    label = re.sub(_HEAD_OPTION, "", head) + own.get("label", "")
    switches = (options if file.is_sheet else own).items()
    if any(
        name in _SWITCHES and not _FIXED.fullmatch(value) for name, value in switches
    ) and not only_sets_up(code):
        return CONDITIONAL
    if re.search(r"\bif *\(!? *(isTRUE\()?params\$\w+\)", code):
        return CONDITIONAL
    hooks = [
        name for name, value in own.items() if value in ("TRUE", "T", "true") and not _KNITR.fullmatch(name)
    ]
    classes = " ".join(value for name, value in own.items() if not name.startswith(("fig", "tbl")))
    if any(map(names_answers, hooks)) or (file.is_sheet and (hooks or names_answers(f"{label} {classes}"))):
        return FOR_STAFF
    is_off = options.get("echo") in _OFF or options.get("include") in _OFF
    tags = "remove-cell" if is_off else own.get("tags", "")
    return _box_doubt(file, head, "") or tags_doubt(file, tags, code, is_code=not is_prose)


def _box_doubt(file: Suspect, attributes: str, after: str) -> str:
    """A Pandoc division or span, or a MyST directive. `after` is its title or its first line."""
    by_format = re.search(r"(when|unless)-format", attributes)
    if re.search(r"(when|unless)-(meta|profile)|\{only\}", attributes):
        return CONDITIONAL
    if re.search(r"\.(content-)?hidden\b", attributes) and not by_format and "$$" not in after:
        return CONDITIONAL
    is_folded = re.search(r"collapse *= *[\"']?true|\{(dropdown|toggle)\}", attributes)
    classes = " ".join(re.findall(r"(?:^|[.{])([\w-]+)", re.sub(r"\"[^\"]*\"", "", attributes)))
    if not file.is_sheet:  # A lecture works examples.
        return FOR_STAFF if re.search("instructor|teacher|staff", classes) else ""
    is_hint = re.search("hint|help", attributes + after, re.IGNORECASE)
    is_filled = not after.strip() or not is_placeholder(after)
    return FOR_STAFF if is_filled and (names_answers(classes) or (is_folded and not is_hint)) else ""
