"""The models to choose from."""

from dataclasses import dataclass
from pathlib import Path

from ex3_models.catalogue import CATALOGUE, find, recommend
from ex3_models.host import Host
from ex3_models.machine import GB, Machine
from ex3_models.small.encoder import ENCODERS

_LANGUAGES = {"en": "English", "zh": "Chinese"}


@dataclass(frozen=True)
class Offer:
    name: str
    label: str
    about: str
    ready: bool
    chosen: bool
    recommended: bool = False
    download: str = ""
    memory: str = ""
    languages: tuple[str, ...] = ()
    licence: str = ""


def offers(host: Host) -> list[Offer]:
    best, chosen = recommend(Machine.detect()), host.chosen
    listed = [
        Offer(
            entry.name,
            entry.name,
            entry.about,
            ready=bool(host.shelf.find(entry.name)),
            chosen=entry.name == chosen,
            recommended=entry == best,
            download=f"{entry.download_gb:.1f} GB",
            memory=f"{entry.memory_gb:.1f} GB",
            languages=tuple(_LANGUAGES[code] for code in entry.languages),
            licence=entry.licence,
        )
        for entry in CATALOGUE
    ]
    files = [*host.shelf.own_files(), *([Path(chosen)] if chosen and not find(chosen) else [])]
    listed += [
        Offer(
            name,
            name,
            "Writes nothing: it finds related passages. It comes with a model of the catalogue.",
            ready=False,
            chosen=False,
            download=f"{megabytes / 1000:.1f} GB",
            languages=(_LANGUAGES[code],),
            licence="Apache-2.0",
        )
        for code, (name, megabytes) in ENCODERS.items()
        if not host.encoder(code)
    ]
    if chosen and (server := host.server):
        label = f"{server.model or 'A model'} at {server.host}"
        listed.append(Offer(chosen, label, "Your text is sent to this server.", True, True))
    return listed + [
        Offer(
            str(file),
            file.stem,
            f"Your own file, {file.stat().st_size / GB:.1f} GB.",
            ready=True,
            chosen=str(file) == chosen,
        )
        for file in dict.fromkeys(files)
        if file.is_file()
    ]
