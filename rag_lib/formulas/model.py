"""The model of the `formulas` extra. It is downloaded and loaded only when a formula needs it."""

import re
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from typing import Any

from core_lib.errors import UserError

MODEL = "ibm-granite/granite-docling-258M"
TOKENS_A_SYMBOL = 8  # More than any formula takes. On what is not one, the model would never stop.

_MARKUP = re.compile(r"</?formula>|<loc_\d+>|<\|end_of_text\|>|<end_of_utterance>")


@cache
def has_model() -> bool:
    """Of the extras, only this one brings accelerate."""
    return all(find_spec(name) for name in ("accelerate", "transformers"))


def read_formula(png: bytes, symbols: int) -> str:
    from PIL import Image

    processor, model = _loaded()
    request = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "<formula>"}]}]
    inputs = processor(
        text=processor.apply_chat_template(request, add_generation_prompt=True),
        images=[Image.open(BytesIO(png)).convert("RGB")],
        do_image_splitting=False,
        return_tensors="pt",
    )
    tokens = model.generate(
        **inputs, max_new_tokens=30 + TOKENS_A_SYMBOL * symbols, do_sample=False, use_cache=True
    )
    return _MARKUP.sub("", processor.decode(tokens[0, inputs["input_ids"].shape[1] :])).strip()


@cache
def _loaded() -> tuple[Any, Any]:
    from transformers import AutoModelForImageTextToText, AutoProcessor
    from transformers.utils.logging import disable_progress_bar

    def load(**options: bool) -> tuple[Any, Any]:
        model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype="float32", **options)
        return AutoProcessor.from_pretrained(MODEL, **options), model

    disable_progress_bar()
    # The cache is asked first, so that nothing leaves the machine after the one download.
    with suppress(OSError):
        return load(local_files_only=True)
    try:
        return load()
    except OSError as error:
        raise UserError(
            f"Could not download {MODEL}, which reads formulas ({type(error).__name__}). "
            "Connect to huggingface.co once, or uninstall accelerate to do without it."
        ) from error
