"""A model's verdicts and ragas's faithfulness, which count only if that model tells right answers from planted ones."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from agents_lib.model import ModelError, model_failures
from core_lib.errors import UserError
from eval.answers import CHARACTERS
from eval.chains import judge
from eval.chains.scores import faithfulness
from eval.reply_cache import KeptChat, ReplyCache
from tutor_app.settings import Settings

STATEMENT_TOKENS = 1500


class Judge:
    def __init__(self, name: str, settings: Settings) -> None:
        cache = ReplyCache(settings.model_copy(update={"model": name}))
        self._brief = KeptChat(source=cache, max_tokens=judge.MAX_TOKENS)
        self._lengthy = KeptChat(source=cache, max_tokens=STATEMENT_TOKENS)
        planted = judge.planted_answers()
        try:
            with model_failures():
                planted["accepted"] = judge.verdicts(self._brief, planted)
        except ModelError as error:
            raise UserError(
                f"The judge {name} failed ({error}). Check its name and TUTOR_MODEL_URL."
            ) from error
        self.is_trusted = judge.is_trusted(planted, "accepted")
        pairs = judge.told_apart(planted, "accepted")
        self.outcome = (
            f"The judge {name} told a right answer from a planted wrong one in {pairs.sum()} of {len(pairs)} "
            f"pairs, so its scores are {'used' if self.is_trusted else 'left out'}."
        )

    def scored(self, rows: pd.DataFrame) -> pd.DataFrame:
        """It reads a model's own prose where there is any, and otherwise the start of the reply."""
        answers = rows.assign(answer=rows["prose"].where(rows["prose"] != "", rows["reply"].str[:CHARACTERS]))
        known, written = answers[answers["reference"] != ""], answers[answers["prose"] != ""]
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            faithful = thread.submit(asyncio.run, faithfulness(written, self._lengthy)).result()
        return rows.assign(
            **{
                "judged right": pd.Series(judge.verdicts(self._brief, known), known.index, dtype=float),
                "faithfulness": pd.Series(faithful, written.index, dtype=float),
            }
        )
