"""The cast that `ex3 analyze` finds, against the Project Dialogism Novel Corpus's labels."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.commands import output_of
from ex3_studio.book.cast import name_key

TOP = 20
Entry = dict[str, Any]


def score(gold: list[Entry], cast: list[Entry]) -> dict[str, list[str]]:
    """Of the major and intermediate characters. A name that two of the labels share is skipped."""
    leading = [set(name_key(c["name"]).split()) for c in gold if c["category"] != "minor"]
    gold = [  # "Bounderby" has a second, minor entry, and so have others.
        c
        for c in gold
        if c["category"] != "minor"
        or not any(set(name_key(c["name"]).split()) < n for n in leading)
    ]
    labels = [{*map(name_key, (c["name"], *c["aliases"]))} for c in gold]
    bearers = Counter(name for names in labels for name in names)
    entries = [{*map(name_key, (c["name"], *c["aliases"]))} for c in cast]
    hits = [
        {at for at, entry in enumerate(entries) if any(bearers[n] == 1 for n in entry & names)}
        for names in labels
    ]
    result: dict[str, list[str]] = {"all": [], "missed": [], "merged": [], "split": []}
    for number, (character, own) in enumerate(zip(gold, hits, strict=True)):
        if character["category"] != "minor":
            merged = any(own & theirs for other, theirs in enumerate(hits) if other != number)
            faults = {"all": True, "missed": not own, "merged": merged, "split": len(own) > 1}
            for fault in filter(faults.get, faults):
                result[fault].append(character["name"])
    unlabelled = (at for at, entry in enumerate(entries[:TOP]) if not entry & bearers.keys())
    return result | {"top 20, unlabelled": [cast[at]["name"] for at in unlabelled]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has gold/ and novels/")
    data, totals = parser.parse_args().data, Counter[str]()
    for file in sorted((data / "gold" / "characters").glob("*.pdnc.json")):
        labels = json.loads(file.read_bytes())
        gold = [c for c in labels["characters"] if not c["name"].startswith("_")]
        with tempfile.TemporaryDirectory() as book:
            output_of("-m", "ex3_ui", "import", data / "novels" / labels["novel_files"][0], book)
            found = output_of("-m", "ex3_ui", "analyze", book, "--only", "cast", "--json")
        result = score(gold, json.loads(found)["cast"])
        totals.update({fault: len(names) for fault, names in result.items()})
        print(file.name, {fault: names for fault, names in result.items() if fault != "all"})
    print(", ".join(f"{f} {totals[f]} of {totals['all']}" for f in ("missed", "merged", "split")))


if __name__ == "__main__":
    main()
