"""A real llama-server on loopback, started and ended by the tests."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.support import wait_until

KEY = "key-of-the-test-server"


@contextmanager
def llama_server(model, port=0):
    """Gives its URL and its process."""
    if not (program := shutil.which(os.environ.get("EX3_LLAMA_SERVER", "llama-server"))):
        pytest.skip("llama-server is not on PATH, and EX3_LLAMA_SERVER does not name it")
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = (
        f"--port {port} --api-key {KEY} --ctx-size 16384 --parallel 4 --threads 1 --flash-attn on"
    )
    command = [program, "--model", model, *options.split()]

    def is_up():
        assert process.poll() is None
        try:
            return httpx.get(f"{url}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(is_up)
            yield url, process
        finally:
            process.kill()
