from typing import Literal

from pydantic import BaseModel, ConfigDict

Role = Literal["guest", "student", "staff", "operator"]


class Caller(BaseModel):
    """Who is asking. A front builds it from a credential, never from a message or a tool argument.

    `id` is a student's or a teacher's id. The operator is whoever runs the command line on the home.
    """

    model_config = ConfigDict(frozen=True)

    role: Role = "guest"
    id: str = "guest"

    @property
    def key(self) -> str:
        """Tells apart a student and a teacher who have the same id."""
        return f"{self.role}:{self.id}"


GUEST = Caller()
OPERATOR = Caller(role="operator", id="operator")
