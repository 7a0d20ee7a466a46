"""A server as the user names it: `http://host:8080/v1`, and after `#` one of its models."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from ex3_models.errors import UserError

KEY_VARIABLE = "EX3_API_KEY"


def is_address(name: str | None) -> bool:
    return (name or "").strip().lower().startswith(("http://", "https://"))


@dataclass(frozen=True)
class Address:
    url: str
    host: str
    model: str = ""

    @classmethod
    def of(cls, name: str) -> Address:
        try:
            parts = urlsplit(name.strip())
            sound = parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise UserError("That is no server's address; give one like http://localhost:8080/v1.")
        if "@" in parts.netloc or parts.query:  # The address is saved, and shown.
            raise UserError(f"Leave keys out of the server's address; set {KEY_VARIABLE} instead.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(f"{parts.scheme}://{parts.netloc}{path}", parts.netloc, unquote(parts.fragment))
