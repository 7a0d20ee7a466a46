"""Lorebooks: SillyTavern's and NovelAI's in, and SillyTavern's out."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError, field_validator

from ex3_models.errors import UserError
from ex3_studio.book.records import Entity, EntityKind
from ex3_studio.book.state import State
from ex3_studio.formats.document import Document
from ex3_studio.formats.source import Allowance
from ex3_studio.formats.text import contents

_KIND_WORDS: dict[EntityKind, str] = {
    "place": "place|location|setting|geograph",
    "group": "group|faction|organi[sz]ation|race",
    "thing": "thing|item|object|concept",
    "character": "character|people|person",
}


class _Entry(BaseModel):
    name: str | None = Field(None, validation_alias=AliasChoices("displayName", "comment", "name"))
    keys: list[str] = Field([], validation_alias=AliasChoices("keys", "key"))
    text: str = Field("", validation_alias=AliasChoices("content", "text"))
    category: str | None = Field(
        None,
        validation_alias=AliasChoices(AliasPath("extensions", "ex3_kind"), "category", "group"),
    )


class _Category(BaseModel):
    id: str
    name: str


class _Lorebook(BaseModel):
    entries: list[_Entry] = Field(
        validation_alias=AliasChoices(
            "entries", AliasPath("data", "entries"), AliasPath("data", "character_book", "entries")
        )
    )
    categories: list[_Category] = []

    @field_validator("entries", mode="before")
    @classmethod
    def _listed(cls, entries: Any) -> Any:
        return list(entries.values()) if isinstance(entries, dict) else entries


def read(path: Path, allowance: Allowance) -> Document:
    try:
        lorebook = _Lorebook.model_validate_json(contents(path, allowance))
    except ValidationError as error:
        raise UserError(
            f"{path.name} is cut off, or is not a SillyTavern or NovelAI lorebook; export it again."
        ) from error
    categories = {category.id: category.name for category in lorebook.categories}
    entities = []
    for number, entry in enumerate(lorebook.entries, 1):
        keys = [key for key in entry.keys if key.strip() and not re.fullmatch(r"/.+/\w*", key)]
        name = (entry.name or "").strip() or (keys[0] if keys else f"{path.stem} {number}")
        category = categories.get(entry.category or "", entry.category or "").lower()
        kinds = (kind for kind, words in _KIND_WORDS.items() if re.search(words, category))
        kind = next(kinds, None) or ("thing" if re.match(r"(?i:the )|[a-z]", name) else "character")
        entities.append(
            Entity(id="new", name=name, kind=kind, aliases=tuple(keys), notes=entry.text)
        )
    return Document([], entities=entities)


def write(state: State) -> bytes:
    entries = {
        str(number): {
            "uid": number,
            "key": entity.names,
            "keysecondary": [],
            "comment": entity.name,
            "content": "\n".join(
                [entity.notes, *(f.text for f in state.history_of(entity))]
            ).strip(),
            "constant": False,
            "disable": False,
            "order": 100,
            "position": 0,
            "extensions": {"ex3_kind": entity.kind},
        }
        for number, entity in enumerate(state.cast.entities)
    }
    return json.dumps({"entries": entries}, ensure_ascii=False, indent=2).encode()
