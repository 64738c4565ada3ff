from core_lib.errors import UserError


class SignInError(UserError):
    """There is no credential, or it is unknown, expired or revoked."""


class TryLaterError(UserError):
    """Nothing was done, and the same request may be sent again after `seconds`."""

    def __init__(self, cause: str, seconds: int) -> None:
        super().__init__(f"{cause} Try again in {seconds} second{'s' * (seconds != 1)}.")
        self.seconds = seconds


class RateLimitError(TryLaterError):
    """The caller has asked too often."""


class OverloadedError(TryLaterError):
    """Everyone together has."""

    def __init__(self) -> None:
        super().__init__("The tutor is very busy, and has not taken your request.", 10)
