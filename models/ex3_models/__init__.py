"""What runs language models. Nothing here knows about novels."""

import logging
import os
import sys

# transformers and bitsandbytes would ask Hugging Face for faster code as they load, and nothing
# here goes online unasked. The first has a switch; the second stops only if `kernels` is missing.
os.environ["USE_HUB_KERNELS"] = "NO"
sys.modules.setdefault("kernels", None)  # type: ignore[arg-type]
for _chatty in ("bitsandbytes", "transformers.integrations.hub_kernels"):
    logging.getLogger(_chatty).setLevel(logging.ERROR)
# ONNX Runtime would report its use to Microsoft. It reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Tokenizers would take every core, and warn whenever a process is started.
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
