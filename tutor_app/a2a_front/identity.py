"""The caller whom the guard let in, as the SDK's user. Tasks are stored under that user's name."""

from dataclasses import dataclass

from a2a.auth.user import User
from a2a.server.context import ServerCallContext
from a2a.server.routes.common import DefaultServerCallContextBuilder
from starlette.requests import Request

from core_lib.identity import Caller
from tutor_app.api.guard import caller_of


@dataclass(frozen=True)
class Member(User):
    caller: Caller

    @property
    def is_authenticated(self) -> bool:
        return True

    @property
    def user_name(self) -> str:
        return self.caller.key


class FromCredential(DefaultServerCallContextBuilder):
    def build_user(self, request: Request) -> User:
        return Member(caller_of(request))


def caller_in(context: ServerCallContext) -> Caller:
    assert isinstance(context.user, Member)
    return context.user.caller
