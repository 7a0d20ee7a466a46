"""How the benchmarks and the tests start Chromium: quiet, and able to reach loopback alone."""

import os
import shutil
from typing import Any

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def launch_options() -> dict[str, Any]:
    """For Playwright. The path is None where there is no Chromium."""
    names = ("chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("EX3_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return {"executable_path": found, "args": _QUIET}
