"""Subtitles as paragraphs of speech, each with the time at which it starts."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from pysubs2 import SSAFile

from core_lib.decoding import decode_text
from rag_lib.documents import Block, Content
from rag_lib.text.words import SENTENCE_END, clean

SHORTEST, LONGEST = 250, 500  # Characters: a paragraph ends at the first full stop or pause between them.
PAUSE_MS, SILENCE_MS = 700, 10_000
_NOT_A_CUE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b(?:.|\n(?!\n))*|(?<=\n\n).+\n(?=[\d:.,]+ *-->)")
_SPOKEN_NUMBER = re.compile(r"^ *\d+ *$(?!\n[\d:.,]+ *-->)", re.MULTILINE)
_TAG = re.compile(r"</?(?:[biuc]|v|lang|ruby|rt|font)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[(?:music|applause|laughter|silence|inaudible)[^]]*\]|♪|^>>+", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    start: int
    end: int


def read_subtitles(data: bytes) -> Content:
    paragraphs: list[_Line] = []
    for line in _spoken("\n".join(decode_text(data).splitlines())):
        if paragraphs and not _ends(last := paragraphs[-1], line.start - last.end):
            paragraphs[-1] = _Line(f"{last.text} {line.text}", last.start, line.end)
        else:
            paragraphs.append(line)
    return Content("", [Block(each.text, seconds=each.start / 1000) for each in paragraphs])


def _ends(paragraph: _Line, gap: int) -> bool:
    stops = gap >= PAUSE_MS or bool(SENTENCE_END.search(paragraph.text))
    punctuated = ". " in paragraph.text  # Then its next full stop is worth waiting for.
    size = len(paragraph.text)
    return gap >= SILENCE_MS or (size >= SHORTEST and stops) or size >= LONGEST * (1 + punctuated)


def _spoken(source: str) -> Iterator[_Line]:
    """Each line once. Automatic captions roll: a cue opens with the end of the cue before."""
    source = _TAG.sub("", _NOT_A_CUE.sub("", source))
    source = _SPOKEN_NUMBER.sub("\\g<0>\u200b", source)  # Or pysubs2 takes it for the next cue's number.
    cues = SSAFile.from_string(
        source, format_="vtt" if source.lstrip().startswith("WEBVTT") else "srt", keep_unknown_html_tags=True
    )
    before: list[str] = []
    ended = 0
    for cue in cues:
        lines = (_SOUND.sub("", line).strip() for line in clean(html.unescape(cue.text)).split(r"\N"))
        words = " ".join(lines).split()
        repeated = _overlap(before, words) if cue.start - ended < PAUSE_MS else 0
        if words[repeated:]:
            yield _Line(" ".join(words[repeated:]), cue.start, cue.end)
        before, ended = words or before, cue.end


def _overlap(before: list[str], words: list[str]) -> int:
    """One or two words that recur across a cue's edge were said twice, unless they are a whole cue."""
    sizes = range(min(len(before), len(words)), 0, -1)
    size = next((size for size in sizes if before[-size:] == words[:size]), 0)
    return size if size > 2 or size in (len(before), len(words)) else 0
