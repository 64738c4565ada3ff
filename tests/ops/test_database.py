from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from core_lib.database import exclusive, open_database


def test_many_may_be_the_first_to_open_a_database(tmp_path):
    def journal_mode(number):
        engine = open_database(f"sqlite:///{tmp_path}/{number // 8}.db")
        with engine.connect() as connection:
            return connection.exec_driver_sql("PRAGMA journal_mode").scalar()

    with ThreadPoolExecutor(8) as together:
        assert set(together.map(journal_mode, range(80))) == {"wal"}


@pytest.mark.parametrize("kind", ["embedded", "shared"])
def test_more_may_wait_for_a_lock_than_the_pool_has_connections(kind, new_home):
    engine = new_home(kind).engine
    tally = sa.Table("tally", sa.MetaData(), sa.Column("count", sa.Integer))
    tally.create(engine)

    def count_one_more(_):
        with exclusive(engine, "tally"):
            with engine.connect() as connection:
                count = connection.scalar(sa.select(sa.func.count()).select_from(tally))
            with engine.begin() as connection:
                connection.execute(tally.insert().values(count=count))
        return count

    with ThreadPoolExecutor(24) as together:
        assert sorted(together.map(count_one_more, range(24))) == list(range(24))
