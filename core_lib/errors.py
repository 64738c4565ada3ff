class UserError(Exception):
    """A mistake that the user can mend. The message is one line with the cause and the remedy."""


class NotFoundError(UserError):
    """The thing named does not exist, or the caller may not know that it does."""


class ForbiddenError(UserError):
    """The caller's credential does not allow this."""
