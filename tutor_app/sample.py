"""The sample course, which is in `data/` in a checkout and inside this package in the wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
SAMPLE_COURSE = DATA / "sample_course"
SAMPLE_NAME = "signals-and-systems"
