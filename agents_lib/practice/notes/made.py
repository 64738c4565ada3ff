"""What is made from the notes, as it is stored. It knows nothing of locks, but names every file that it draws on."""

from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.state import Citation

Kind = Literal[
    "term", "meaning", "gap", "ending", "contrast", "pair", "formula", "steps", "list", "example", "card"
]


class Option(BaseModel):
    text: str
    path: str = Field(default="", description="Of the file that it is from, unless that is the question's.")


class Made(BaseModel):
    """A question, or a flashcard: one with no key."""

    kind: Kind
    fact: str = Field(default="", exclude=True, description="What it tests, to find repeats while making.")
    doubt: float = Field(default=0, exclude=True, description="Above 0 if it may be guessed, or is slight.")
    lecture: int | None = None
    asks: str = Field(description="Markdown.")
    key: str = ""
    wrong: list[Option] = Field(default=[], description="The best first. With none, the key is typed.")
    choices: int = Field(default=0, description="How many options are shown. The other wrong ones are spare.")
    passage: str = Field(description="Markdown: what the notes say.")
    source: Citation
    span: tuple[int, int] | None = Field(
        default=None, description="Its blocks, if it must be seen as printed."
    )


class Defined(BaseModel):
    term: str
    sentence: str = Field(description="Plain text, with maths between dollars.")
    lecture: int | None = None
    source: Citation


class Notes(BaseModel):
    made: list[Made] = []
    defined: list[Defined] = []
