import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.reliability.crashing import OPERATIONS
from tests.support import THOROUGH

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("faults are injected under glibc, by a library that needs a C compiler")
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "faults.c", "-ldl"], check=True)
    return library


@pytest.mark.parametrize("operation", OPERATIONS)
def test_whatever_call_goes_wrong_the_book_is_as_it_was_or_as_it_should_be(
    operation, faults, tmp_path
):
    stride = 1 if THOROUGH else 4  # Then each call meets one of the four faults.
    done = subprocess.run(
        [sys.executable, "-m", "tests.reliability.crashing", operation, tmp_path, str(stride)],
        env={**os.environ, "LD_PRELOAD": str(faults)},
        cwd=HERE.parents[1],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    print(operation, counts := json.loads(done.stdout))
    assert counts["new"]
    assert operation == "rebuild" or counts["old"]
