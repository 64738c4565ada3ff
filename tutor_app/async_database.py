"""The home's database for the A2A and ADK libraries, which keep their own tables and need an async driver."""

import sys
from collections.abc import Awaitable, Callable

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from core_lib.database import SQLITE_WAIT_SECONDS, exclusive, replace_nuls


def async_url(engine: sa.Engine) -> sa.URL:
    if engine.dialect.name == "sqlite":
        url = engine.url.update_query_dict({"timeout": str(SQLITE_WAIT_SECONDS)})
        return url.set(drivername="sqlite+aiosqlite")
    return engine.url  # psycopg serves both.


def async_engine(engine: sa.Engine) -> AsyncEngine:
    on_postgres = engine.dialect.name == "postgresql"
    twin = create_async_engine(async_url(engine), pool_pre_ping=on_postgres)
    if on_postgres:
        replace_nuls(twin.sync_engine)
    return twin


def server_loop(engine: sa.Engine) -> str:
    """For uvicorn. psycopg refuses Windows's usual loop, and the other holds only 512 connections there."""
    is_refused = sys.platform == "win32" and engine.dialect.name == "postgresql"
    return "asyncio:SelectorEventLoop" if is_refused else "auto"


async def create_tables(engine: sa.Engine, create: Callable[[], Awaitable[None]]) -> None:
    """Those libraries look for a table and then create it, so workers that start together take turns."""
    with exclusive(engine, "library tables"):
        await create()
