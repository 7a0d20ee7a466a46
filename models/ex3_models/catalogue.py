"""The models that the studio can fetch by name, and which of them suits a machine."""

from dataclasses import dataclass

from ex3_models.machine import GB, Machine


@dataclass(frozen=True)
class Entry:
    name: str
    repository: str
    file: str | None
    """The GGUF to download. None where the weights are converted here."""
    quantization: str
    download_gb: float
    memory_gb: float
    """Weights, KV cache and working buffers."""
    languages: tuple[str, ...]
    about: str
    cpu_cores: int | None = None
    """Cores that run it at about reading speed without a GPU. None: it needs a GPU for that."""
    licence: str = "Apache-2.0"


_EN, _BOTH = ("en",), ("en", "zh")

# From the weakest writer to the strongest.
CATALOGUE = (
    Entry("smollm2-135m", "HuggingFaceTB/SmolLM2-135M-Instruct", None, "Q8_0",
          0.27, 0.4, _EN, "For trying the studio out; it cannot hold a story.", 1),
    Entry("smollm2-360m", "HuggingFaceTB/SmolLM2-360M-Instruct", None, "Q8_0",
          0.72, 0.8, _EN, "Very quick, and very rough.", 1),
    Entry("smollm2-1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct", None, "Q4_0",
          3.4, 2.9, _EN, "Readable first drafts on a few processor cores.", 1),
    Entry("qwen3-4b", "unsloth/Qwen3-4B-Instruct-2507-GGUF", "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
          "Q4_K_M", 2.5, 4.0, _BOTH, "For a recent laptop; the smallest for Chinese.", 6),
    Entry("qwen3-8b", "Qwen/Qwen3-8B-GGUF", "Qwen3-8B-Q4_K_M.gguf",
          "Q4_K_M", 5.0, 6.5, _BOTH, "For a graphics card with 8 GB, or a 16 GB Mac."),
    Entry("qwen3-14b", "Qwen/Qwen3-14B-GGUF", "Qwen3-14B-Q4_K_M.gguf",
          "Q4_K_M", 9.0, 10.5, _BOTH, "For a graphics card with 12 GB, or a 24 GB Mac."),
)  # fmt: skip


def find(name: str) -> Entry | None:
    return next((entry for entry in CATALOGUE if entry.name == name.lower()), None)


def recommend(machine: Machine, language: str = "en") -> Entry:
    """The strongest model for the language that the machine runs at a bearable speed."""

    def comfortable(entry: Entry) -> bool:
        needed = entry.memory_gb * GB
        on_cpu = entry.cpu_cores is not None and entry.cpu_cores <= machine.cores
        return needed <= machine.accelerated_memory * 0.9 or (
            on_cpu and needed <= machine.memory * 0.7
        )

    speakers = [entry for entry in CATALOGUE if language in entry.languages]
    return next(filter(comfortable, reversed(speakers)), speakers[0])
