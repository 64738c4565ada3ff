"""Bearer tokens, and the one-time codes of sign-in links. Only their hashes are stored."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel

from core_lib.clock import Clock
from core_lib.database import migrate, read_rows, writing
from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.access.errors import SignInError
from tutor_app.access.tables import credentials

# A delegation is what the tutor shows a remote specialist. No person is ever given one.
Kind = Literal["token", "link", "delegation"]

TOKEN_LIFE = timedelta(days=30)
LINK_LIFE = timedelta(days=7)
_LIVE = (
    (credentials.c.digest == sa.bindparam("hashed"))
    & (credentials.c.kind == sa.bindparam("wanted"))
    & (credentials.c.expires_at > sa.bindparam("now"))
)
_FIND = credentials.select().where(_LIVE)


class Credential(BaseModel):
    """What may be shown of one: never the secret."""

    kind: Kind
    role: str
    person: str
    expires_at: datetime


class Credentials:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "tutor_app.access")
        self._engine, self._clock = engine, clock

    def issue(self, caller: Caller, life: timedelta = TOKEN_LIFE, kind: Kind = "token") -> str:
        if caller.role not in ("student", "staff"):
            raise UserError("Only a student or teacher on record can have a credential. Name one.")
        with writing(self._engine, "credentials") as connection:
            return self._insert(connection, caller, life, kind)

    def authenticate(self, token: str | None, kind: Kind = "token") -> Caller:
        if not token:
            raise SignInError("Sign in first, or send `Authorization: Bearer TOKEN`.")
        for row in read_rows(self._engine, _FIND, **self._live(token, kind)):
            return Caller(role=row.role, id=row.person)
        raise SignInError("That credential is unknown, expired or revoked. Sign in again.")

    def redeem(self, code: str) -> str:
        """Spend a link's code on a token."""
        spend = credentials.delete().where(_LIVE).returning(credentials)
        with writing(self._engine, "credentials") as connection:
            if row := connection.execute(spend, self._live(code, "link")).first():
                return self._insert(connection, Caller(role=row.role, id=row.person), TOKEN_LIFE, "token")
        raise SignInError("That link has been used, or has expired. Ask for a new one.")

    def revoke(self, secret: str) -> int:
        """Returns how many were revoked, as does `revoke_all`."""
        return self._delete(credentials.c.digest == _digest(secret))

    def revoke_all(self, caller: Caller) -> int:
        return self._delete((credentials.c.role == caller.role) & (credentials.c.person == caller.id))

    def current(self) -> list[Credential]:
        query = credentials.select().where(credentials.c.expires_at > self._clock())
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(credentials.c.person, credentials.c.expires_at))
            return [Credential(**row._mapping) for row in rows]

    def _insert(self, connection: sa.Connection, caller: Caller, life: timedelta, kind: Kind) -> str:
        secret, now = f"tutor_{secrets.token_urlsafe(32)}", self._clock()
        row = {"digest": _digest(secret), "kind": kind, "role": caller.role, "person": caller.id}
        connection.execute(credentials.delete().where(credentials.c.expires_at <= now))
        connection.execute(credentials.insert(), row | {"expires_at": now + life})
        return secret

    def _delete(self, chosen: sa.ColumnElement[bool]) -> int:
        with writing(self._engine, "credentials") as connection:
            return connection.execute(credentials.delete().where(chosen)).rowcount

    def _live(self, secret: str, kind: Kind) -> dict[str, object]:
        return {"hashed": _digest(secret), "wanted": kind, "now": self._clock()}


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so a slow or salted hash would add nothing."""
    return sha256(secret.encode(errors="replace")).hexdigest()
