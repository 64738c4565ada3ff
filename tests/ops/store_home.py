"""Makes this release's stored home: `python -m tests.ops.store_home`. Those of earlier releases are kept."""

from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from eval.faults.school import open_school
from tests.ops.lived_in import live_in, study_in
from tutor_app.backup.archive import back_up
from tutor_app.settings import Settings

STORED_HOMES = Path(__file__).with_name("stored_homes")

if __name__ == "__main__":
    STORED_HOMES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder), database_url=None, chroma_url=None, model=None)
        with closing(open_school(settings)) as home:
            live_in(home)
            study_in(home)
            back_up(home, STORED_HOMES / f"{version('course-tutor')}.zip")
