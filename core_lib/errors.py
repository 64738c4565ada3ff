class UserError(Exception):
    """A mistake that the user can mend. The message is one line with the cause and the remedy."""


class NotFoundError(UserError):
    """The thing named does not exist, or the caller may not know that it does."""


class ForbiddenError(UserError):
    """The caller's credential does not allow this."""


class MissingExtraError(UserError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the `{extra}` extra. In the project's folder: pip install '.[{extra}]'"
        )


class OutageError(Exception):
    """A server that the tutor stands on has failed. The message is one line, for whoever runs the tutor."""
