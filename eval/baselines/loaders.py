"""PDF text extractors, scored on how legible their pages are and on what they keep of a known source."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from time import process_time
from typing import Annotated

import pandas as pd
import pymupdf
import pypdf
import typer
from langchain_text_splitters import RecursiveCharacterTextSplitter
from wordfreq import zipf_frequency

from eval.answers import COURSES, QUESTIONS, RESULTS, holds
from eval.baselines.retrievers import bm25
from eval.homes import ROOT
from eval.metrics import gains, hit_at
from eval.questions import Question, read_questions
from eval.retrieval import as_found
from rag_lib import readers
from rag_lib.embeddings import OnnxEmbedder

FORMULA_HEAVY = 0.08  # Of a page's characters, set in a mathematics font.
PHRASE_WORDS = 4
METRICS = ("hit@1", "hits hold", "broken words")
REAL_LECTURES = {"dsp": "docs/lectures/*.pdf", "game_theory": "Course_Notes/*.pdf"}
_RAISED = re.compile("[²³¹⁰-ⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻⱽ]+")
_LOWERED = re.compile("[₀-ₜᵢ-ᵥⱼ]+")
_MATHS_FONT = re.compile(r"math|cmmi|cmsy|cmex|msbm|symbol", re.IGNORECASE)
_SYMBOLS = {
    "omega": "ω",
    "pi": "π",
    "tau": "τ",
    "delta": "δ",
    "zeta": "ζ",
    "sigma": "σ",
    "Omega": "Ω",
    "oo": "∞",
}
_FUNCTIONS = {"cos", "sin", "log"}


def with_pypdf(data: bytes) -> list[str]:
    """The call that LangChain's `PyPDFLoader` makes."""
    return [page.extract_text() for page in pypdf.PdfReader(BytesIO(data)).pages]


def with_pymupdf(data: bytes) -> list[str]:
    """The call that LangChain's `PyMuPDFLoader` makes."""
    with pymupdf.open(stream=data) as pdf:
        return [page.get_text() for page in pdf]


def with_tutor(data: bytes) -> list[str]:
    """The blocks' plain text, which is what is searched and quoted."""
    content = readers.read("file.pdf", data)
    pages = [""] * (content.pages or 0)
    for block in content.blocks:
        pages[(block.page or 1) - 1] += block.text + "\n"
    return pages


LOADERS: dict[str, Callable[[bytes], list[str]]] = {
    "pypdf": with_pypdf,
    "PyMuPDF": with_pymupdf,
    "tutor": with_tutor,
}


def load_pages(course: str | Path, pattern: str = "**/*.pdf") -> pd.DataFrame:
    """A row for each page and `system`. `id` names the page."""
    folder, rows = ROOT / Path(course).expanduser(), []
    for file in sorted(folder.glob(pattern)):
        path, data = file.relative_to(folder).as_posix(), file.read_bytes()
        maths = _maths_shares(data)
        for system, load in LOADERS.items():
            began = process_time()
            texts = load(data)
            milliseconds = 1000 * (process_time() - began) / len(texts)
            rows += [
                (f"{path}#{page}", system, path, page, text, share >= FORMULA_HEAVY, milliseconds)
                for page, (text, share) in enumerate(zip(texts, maths, strict=True), start=1)
            ]
    return pd.DataFrame(rows, columns=["id", "system", "path", "page", "text", "formula-heavy", "ms"])


def _maths_shares(data: bytes) -> list[float]:
    with pymupdf.open(stream=data) as pdf:
        traces = [[(len(span["chars"]), span["font"]) for span in page.get_texttrace()] for page in pdf]
    return [
        sum(size for size, font in spans if _MATHS_FONT.search(font)) / max(1, sum(size for size, _ in spans))
        for spans in traces
    ]


def broken_words(text: str) -> float:
    """The share of runs of four or more letters that no one would type: a word glued to a symbol, split, or
    spelt with a ligature. It needs no source, but counts a rare term against every loader alike."""
    runs = re.findall(r"[^\W\d_]{4,}", _RAISED.sub(" ", _LOWERED.sub(" ", text)))  # A script ends a run.
    broken = sum(unicodedata.normalize("NFKC", run) != run or zipf_frequency(run, "en") == 0 for run in runs)
    return broken / max(1, len(runs))


def legibility(pages: pd.DataFrame) -> pd.DataFrame:
    """The formula-heavy pages, each with its share of broken words."""
    heavy = pages[pages["formula-heavy"]]
    return heavy.assign(**{"broken words": heavy.text.map(broken_words)})


def searched(pages: pd.DataFrame, questions: Sequence[Question]) -> pd.DataFrame:
    """BM25 over each loader's chunks, on the questions that these files answer."""
    splitter, paths = RecursiveCharacterTextSplitter(chunk_size=500, chunk_overlap=50), set(pages.path)
    asked = [each for each in questions if any(place.path in paths for place in each.gold)]
    rows = []
    for system, loaded in pages.groupby("system", sort=False):
        chunks = splitter.create_documents(list(loaded.text), loaded[["path", "page"]].to_dict("records"))
        retriever = bm25(chunks, OnnxEmbedder())
        for question in asked:
            hits = as_found(retriever.invoke(question.question))
            text = "\n\n".join(hit.text for hit in hits)
            rows.append((question.id, system, hit_at(1, question, hits), float(holds(question, text))))
    return pd.DataFrame(rows, columns=["id", "system", "hit@1", "hits hold"])


@dataclass(frozen=True)
class Truth:
    """What a Typst source says that its PDF holds."""

    phrases: list[str]
    formulas: list[str]

    @classmethod
    def of(cls, source: str) -> "Truth":
        prose = [
            line
            for line in source.splitlines()
            if not re.match(r"\s|\$ |#(import|show|let|figure|table)", line)
        ]
        pieces = [line.split("$") for line in prose]
        phrases = [phrase for line in pieces for text in line[::2] for phrase in _phrases(text)]
        formulas = {printed for line in pieces for tex in line[1::2] if len(printed := _printed(tex)) >= 4}
        return cls(phrases, sorted(formulas))

    def kept_by(self, text: str) -> dict[str, float]:
        """Each is the share of its kind that is in `text` whole."""
        spaced = " ".join(text.split())
        marked = _RAISED.sub(r"^\g<0>", text)
        marked = _tight(unicodedata.normalize("NFKC", _LOWERED.sub(r"_\g<0>", marked)))
        flat = _unmarked(marked)
        scripted = [formula for formula in self.formulas if "^" in formula]
        return {
            "phrases": _mean([bool(re.search(rf"(?<!\w){phrase}(?!\w)", spaced)) for phrase in self.phrases]),
            "symbols": _mean([_unmarked(formula) in flat for formula in self.formulas]),
            "exponents": _mean([formula in marked for formula in scripted]),
        }


def kept_from_sources(pages: pd.DataFrame, sources: str | Path) -> pd.DataFrame:
    """A row for each `system` and each PDF that has a Typst source at its path under `sources`."""
    rows = []
    for (path, system), loaded in pages.groupby(["path", "system"], sort=False):
        if (source := (ROOT / sources / str(path)).with_suffix(".typ")).exists():
            truth = Truth.of(source.read_text(encoding="utf-8"))
            rows.append({"id": path, "system": system, **truth.kept_by("\n".join(loaded.text))})
    return pd.DataFrame(rows)


def _phrases(text: str) -> Iterator[str]:
    """Runs of plain words, cut into lengths that a student might search for or a highlight must match."""
    for run in re.findall(r"(?<![\w#\"'-])[a-z]+(?: [a-z]+)+(?![\w('-])", re.sub(r'"[^"]*"', ";", text)):
        words = run.split()
        for start in range(0, len(words) - PHRASE_WORDS + 1, PHRASE_WORDS):
            yield " ".join(words[start : start + PHRASE_WORDS])


def _printed(tex: str) -> str:
    """An inline formula as a line of characters. Empty for one with a fraction, root or other layout."""
    names = set(re.findall("[A-Za-z]{2,}", tex))
    if names - _SYMBOLS.keys() - _FUNCTIONS or re.search(r'(?<!\\)/|["\'*&]|[<>!-][=>]|\.\.', tex):
        return ""
    return _tight(re.sub("[A-Za-z]{2,}", lambda name: _SYMBOLS.get(name[0], name[0]), tex).replace("\\", ""))


def _tight(text: str) -> str:
    """Round brackets go, since a source groups an exponent with them and a page does not."""
    return re.sub(r"[\s()\u2060-\u2064\ufe00-\ufe0f]", "", text).replace("−", "-")


def _unmarked(formula: str) -> str:
    return formula.replace("^", "").replace("_", "")


def _mean(outcomes: list[bool]) -> float:
    return sum(outcomes) / len(outcomes) if outcomes else float("nan")


def main(
    material: Annotated[
        Path, typer.Argument(help="The outside courses, as docs/researchers.md lays them out.")
    ],
) -> None:
    """Compare the loaders on the real courses' lectures, and save the figures."""
    scores = {}
    for name, pattern in REAL_LECTURES.items():
        pages = load_pages(material.resolve() / COURSES[name], pattern)
        if pages.empty:
            raise typer.BadParameter(f"{material / COURSES[name]} has no {pattern}.")
        scores[name] = pd.concat(
            [searched(pages, read_questions(QUESTIONS / f"{name}.jsonl", "test")), legibility(pages)]
        )
    scores["all"] = pd.concat(scores.values())
    table = pd.concat(gains(own, "pypdf", METRICS, name) for name, own in scores.items()).round(3)
    table.to_csv(RESULTS / "real_loaders.csv")
    print(table.to_string())


if __name__ == "__main__":
    typer.run(main)
