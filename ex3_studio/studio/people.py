"""Who may sign in, and to which books. It is one file, so the command line can change it too."""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from filelock import FileLock
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from pydantic import BaseModel, ValidationError

from ex3_models.disk import replace_file
from ex3_models.errors import UserError

Role = Literal["reader", "editor", "author"]
SESSION_SECONDS, _INVITATION_SECONDS = 30 * 86_400, 7 * 86_400
_SESSIONS_EACH = 20
_PASSWORD_LENGTHS, _LONGEST_NAME = range(8, 1025), 60
# In a quarter of an hour: failures for a name from an address; all from an address; all for a name.
_ATTEMPTS = [RateLimitItemPerMinute(count, 15) for count in (5, 30, 100)]


class TooManyAttemptsError(UserError):
    pass


class Grant(BaseModel):
    role: Role
    begun: float
    """When the book was started. Another that takes its name is not the one that was shared."""


class Person(BaseModel):
    name: str
    owner: bool = False
    password: str = ""
    """Its Argon2 hash."""
    books: dict[str, Grant] = {}
    sessions: dict[str, float] = {}
    invitations: dict[str, float] = {}
    """Both hold the digests of tokens, and when they lapse."""


class _Register(BaseModel):
    people: dict[str, Person] = {}


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _named(register: _Register, name: str) -> Person:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise UserError(f"A name has 1 to {_LONGEST_NAME} printable characters.")
    return register.people.setdefault(_key(name), Person(name=name))


class People:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._read: tuple[object, _Register] = None, _Register()
        self._hasher, self._hashing = PasswordHasher(), Lock()  # Each hash takes 64 MB.
        self._attempts = MovingWindowRateLimiter(MemoryStorage())

    @property
    def everyone(self) -> list[Person]:
        return list(self._register().people.values())

    @property
    def owner(self) -> Person | None:
        """Sign-in is on once there is one."""
        return next((person for person in self.everyone if person.owner), None)

    def by_session(self, token: str) -> Person | None:
        key, now = _digest(token), time.time()
        return next((p for p in self.everyone if p.sessions.get(key, 0) > now), None)

    def set_owner(self, name: str, password: str) -> None:
        """Or change the owner's name or password, which signs the owner out everywhere."""
        hashed = self._hashed(password)
        with self._changing() as register:
            register.people = {key: p for key, p in register.people.items() if not p.owner}
            if _key(name) in register.people:
                raise UserError(f"{name} is the name of a guest; choose another.")
            owner = _named(register, name)
            owner.owner, owner.password = True, hashed

    def invite(self, name: str, book: str, role: Role, begun: float) -> str:
        """Gives a token with which to choose a password; or none, if they have chosen one."""
        if not self.owner:
            raise UserError("Give yourself a name and a password first: `ex3 people owner NAME`.")
        with self._changing() as register:
            person, token = _named(register, name), secrets.token_urlsafe(32)
            if person.owner:
                raise UserError("The owner has every book already.")
            person.books[book] = Grant(role=role, begun=begun)
            if person.password:
                return ""
            person.invitations = {_digest(token): time.time() + _INVITATION_SECONDS}
            return token

    def revoke(self, name: str, book: str | None = None) -> None:
        """One book, or all. With their last goes their password."""
        with self._changing() as register:
            person = register.people.get(_key(name))
            if not person or person.owner or book not in (None, *person.books):
                raise UserError(f"{name} has not been invited{f' to {book}' if book else ''}.")
            person.books = {key: g for key, g in person.books.items() if book not in (None, key)}
            if not person.books:
                del register.people[_key(name)]

    def join(self, token: str, password: str, address: str) -> str:
        """Take up an invitation. Gives a session."""
        with self._attempt(_digest(token), address), self._changing() as register:
            invited = (
                p
                for p in register.people.values()
                if p.invitations.get(_digest(token), 0) > time.time()
            )
            if not (person := next(invited, None)):
                raise UserError("That invitation has been used or has lapsed; ask for another.")
            person.password, person.invitations = self._hashed(password), {}
            return _new_session(person)

    def sign_in(self, name: str, password: str, address: str) -> str:
        """Gives a session."""
        with self._attempt(_key(name), address):
            person = self._register().people.get(_key(name))
            # An unknown name takes as long as a wrong password.
            hashed = person.password if person and person.password else self._nobodys
            with suppress(VerificationError, InvalidHashError):
                with self._hashing:
                    self._hasher.verify(hashed, _as_bytes(password))
                with self._changing() as register:
                    now = register.people.get(_key(name))
                    if now and now.password == hashed:
                        return _new_session(now)
            raise UserError("That name and password do not go together.")

    def sign_out(self, token: str) -> None:
        with self._changing() as register:
            for person in register.people.values():
                person.sessions.pop(_digest(token), None)

    @cached_property
    def _nobodys(self) -> str:
        return self._hashed(secrets.token_urlsafe())

    def _hashed(self, password: str) -> str:
        if len(password) not in _PASSWORD_LENGTHS:
            raise UserError(
                f"A password has {_PASSWORD_LENGTHS[0]} to {_PASSWORD_LENGTHS[-1]:,} characters."
            )
        with self._hashing:
            return self._hasher.hash(_as_bytes(password))

    @contextmanager
    def _attempt(self, name: str, address: str) -> Iterator[None]:
        """It counts before it is judged, so that many at once gain nothing."""
        keys = [f"{address} {name}", address, name]
        pairs = list(zip(_ATTEMPTS, keys, strict=True))
        if not all(self._attempts.hit(limit, key) for limit, key in pairs):
            raise TooManyAttemptsError(
                "There have been too many attempts; wait a quarter of an hour."
            )
        yield
        self._attempts.clear(*pairs[0])

    def _register(self) -> _Register:
        try:
            status = self._file.stat()
            stamp = status.st_mtime_ns, status.st_size, status.st_ino
            if stamp != (read := self._read)[0]:  # Another thread may empty it at any moment.
                read = self._read = stamp, _Register.model_validate_json(self._file.read_bytes())
        except FileNotFoundError:
            return _Register()
        except ValidationError as error:
            raise UserError(
                f"{self._file.name} is damaged; delete it, and set up sign-in again."
            ) from error
        return read[1]

    @contextmanager
    def _changing(self) -> Iterator[_Register]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            self._read = None, _Register()
            register = self._register().model_copy(deep=True)
            yield register
            replace_file(self._file, register.model_dump_json(indent=1).encode(), mode=0o600)
            self._read = None, _Register()


def _as_bytes(password: str) -> bytes:
    """The same, however a keyboard composes its accents."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _new_session(person: Person) -> str:
    token, kept = secrets.token_urlsafe(32), list(person.sessions.items())[-_SESSIONS_EACH:]
    person.sessions = dict([*kept, (_digest(token), time.time() + SESSION_SECONDS)])
    return token
