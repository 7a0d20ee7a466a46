"""The one error type whose message is written for the user."""


class UserError(Exception):
    """Shown as it is, with no traceback: the message names the cause and the next step."""
