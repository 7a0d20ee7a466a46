"""llama.cpp's log, kept off the terminal. Its errors are the only account of a failed call."""

import ctypes
from typing import Any

import llama_cpp as lib

_ERROR = 4  # GGML_LOG_LEVEL_ERROR


class Log:
    """Takes over the process's llama.cpp log until it is closed."""

    def __init__(self) -> None:
        self.first_error = ""
        self._callback = lib.llama_log_callback(self._add)
        lib.llama_log_set(self._callback, ctypes.c_void_p(0))

    def _add(self, level: int, text: bytes, _: object) -> None:
        if level == _ERROR and not self.first_error:
            self.first_error = text.decode(errors="replace").strip().rpartition(": ")[2]

    def close(self) -> None:
        nobody: Any = ctypes.cast(0, lib.llama_log_callback)
        lib.llama_log_set(nobody, ctypes.c_void_p(0))
