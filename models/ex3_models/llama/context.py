"""One loaded model and its KV cache, over llama.cpp's C interface."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp as lib
import numpy as np
from numpy.typing import NDArray

from ex3_models.engine import Lora
from ex3_models.errors import UserError
from ex3_models.llama.log import Log
from ex3_models.llama.vocabulary import Vocabulary
from ex3_models.machine import Machine

SEQUENCES = 8
FORK_CELLS = 512  # Room beside a full window for the short requests that branch from it.
_NO_ROOM = 1
_ROWS_AT_ONCE = 4


Loaded = tuple[Any, float]
"""An adapter in memory, and its strength."""


class Row(NamedTuple):
    sequence: int
    position: int
    token: int
    wants_logits: bool


class Context:
    def __init__(self, path: Path, window: int) -> None:
        self._log = Log()
        lib.llama_backend_init()
        machine = Machine.detect()
        machine.require_room_for(path)
        gpu = lib.llama_supports_gpu_offload()
        # On a CPU a longer batch is no faster, and a new request has to wait for its end.
        self.batch_size = 512 if gpu else 64
        # With too little video memory for every layer, put fewer there.
        for layers in (-1, 24, 12, 0) if gpu else (0,):
            if self._load(path, window, layers, machine.cores):
                break
        else:
            raise UserError(
                f"{path.name} could not be loaded ({self._log.first_error}); "
                "download it again, or choose another model."
            )
        self.vocabulary = Vocabulary(self._model)
        self._memory: Any = lib.llama_get_memory(self._handle)
        self._batch: Any = lib.llama_batch_ext_init(self._handle)
        self._adapters: dict[tuple[Path, int], Any] = {}
        self._applied: Loaded | None = None

    def _load(self, path: Path, window: int, gpu_layers: int, threads: int) -> bool:
        options = lib.llama_model_default_params()
        options.n_gpu_layers = gpu_layers
        if not gpu_layers:  # Weights are rearranged for a CPU: a mapped file is a second copy.
            options.load_mode = lib.LLAMA_LOAD_MODE_NONE
        self._model: Any = lib.llama_model_load_from_file(bytes(path), options)
        if not self._model:
            return False
        self.window: int = min(window, lib.llama_model_n_ctx_train(self._model) or window)
        settings = lib.llama_context_default_params()
        settings.n_ctx = self.window + FORK_CELLS
        settings.n_batch = settings.n_ubatch = self.batch_size
        settings.n_seq_max = SEQUENCES + 1  # The last is for padding.
        settings.n_threads = settings.n_threads_batch = threads
        settings.kv_unified = True  # Sequences share the cells of a common prefix.
        settings.swa_full = True  # Or a sliding-window cache could not go back to a prefix.
        if not gpu_layers:
            settings.flash_attn_type = lib.LLAMA_FLASH_ATTN_TYPE_DISABLED  # Slower on a CPU.
        self._handle: Any = lib.llama_init_from_model(self._model, settings)
        if not self._handle:
            lib.llama_model_free(self._model)
        return bool(self._handle)

    def load_adapter(self, lora: Lora) -> Loaded:
        """What `apply` takes. A file that has been trained further is loaded anew."""
        key = lora.file, lora.file.stat().st_mtime_ns if lora.file.is_file() else 0
        if key not in self._adapters:
            self._log.first_error = ""
            if not (handle := lib.llama_adapter_lora_init(self._model, bytes(lora.file))):
                raise UserError(
                    f"The style “{lora.file.parent.name}” could not be loaded "
                    f"({self._log.first_error}); train it again, or write without it."
                )
            self._adapters[key] = handle
        return self._adapters[key], lora.strength

    def apply(self, adapter: Loaded | None) -> None:
        """llama.cpp puts an adapter on the whole context, and not on a sequence."""
        if adapter != self._applied:
            none: Loaded = (None, 0.0)
            handle, strength = adapter or none
            handles = (lib.llama_adapter_lora_p_ctypes * 1)(handle)
            strengths = (ctypes.c_float * 1)(strength)
            lib.llama_set_adapters_lora(self._handle, handles, int(bool(adapter)), strengths)
            self._applied = adapter

    def decode(self, rows: Sequence[Row]) -> bool:
        """Run one batch. False, with nothing changed, when the cache has no room for it."""
        lib.llama_batch_ext_clear(self._batch)
        # A CPU takes rows four at a time and the rest one by one, so four are faster than three.
        padded = len(rows) % _ROWS_AT_ONCE == _ROWS_AT_ONCE - 1
        for row in (*rows, *[Row(SEQUENCES, 0, rows[0].token, False)] * padded):
            index = lib.llama_batch_ext_add_token(self._batch, row.sequence, row.token)
            lib.llama_batch_ext_set_pos(self._batch, index, (lib.llama_pos * 4)(row.position))
            lib.llama_batch_ext_set_output_logits(self._batch, index, row.wants_logits)
        status: int = lib.llama_process(self._handle, lib.LLAMA_PROCESS_TYPE_DECODE, self._batch)
        if padded:
            self.trim(SEQUENCES, 0)
        if status not in (0, _NO_ROOM):
            raise RuntimeError(f"llama.cpp could not decode: {self._log.first_error}")
        return status == 0

    def logits(self, row: int) -> NDArray[np.float32]:
        pointer: Any = lib.llama_get_logits_ith(self._handle, row)
        return np.ctypeslib.as_array(pointer, (self.vocabulary.size,))

    def copy(self, source: int, target: int) -> None:
        self.trim(target, 0)
        lib.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def trim(self, sequence: int, keep: int) -> int:
        """Cut a sequence back to `keep` tokens, and say how many it really kept."""
        if keep and lib.llama_memory_seq_rm(self._memory, sequence, keep, -1):
            return keep
        # A recurrent model cannot step back: it has to start again.
        lib.llama_memory_seq_rm(self._memory, sequence, -1, -1)
        return 0
