import os
from pathlib import Path
from tempfile import NamedTemporaryFile


def write_private(path: Path, content: bytes, staging: Path | None = None) -> None:
    """Replace the file in one step with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=staging or path.parent, prefix=".", delete=False) as draft:
        try:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
        except OSError:
            Path(draft.name).unlink()
            raise
    Path(draft.name).replace(path)
