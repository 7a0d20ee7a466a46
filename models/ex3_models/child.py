"""Python in another process, for what might crash this one or never give its memory back."""

import subprocess
import sys

from ex3_models.errors import UserError


def last_line_of(what: str, *arguments: str) -> str:
    """The last line that it prints. `what` it is for goes into the error."""
    # -P: a folder that the user happens to stand in must not supply modules.
    child = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True)
    if child.returncode:
        cause = (child.stderr.strip().splitlines() or ["it was stopped"])[-1]
        raise UserError(f"{what} does not start ({cause}); install the studio again.")
    return child.stdout.splitlines()[-1]
