"""Where the library, models, backups and settings live."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls) -> Home:
        """`EX3_HOME`, or the platform's folder for a user's data."""
        root = os.environ.get("EX3_HOME") or platformdirs.user_data_dir("ex3-studio", False)
        return cls(Path(root).expanduser().resolve())

    @property
    def books(self) -> Path:
        return self.root / "books"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def adapters(self) -> Path:
        return self.root / "adapters"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def settings(self) -> Path:
        return self.root / "settings.json"

    @property
    def people(self) -> Path:
        return self.root / "people.json"
