"""Files from Hugging Face: the only thing for which the studio goes online."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from huggingface_hub import hf_hub_url, list_repo_files, try_to_load_from_cache
from huggingface_hub.utils import build_hf_headers

from ex3_models.errors import UserError
from ex3_models.progress import Progress

_CHUNK = 1 << 20
_TIMEOUT_SECONDS = 120


def repository_files(repository: str) -> list[str]:
    try:
        return list_repo_files(repository)
    except Exception as error:  # The hub's client raises its own errors and its transport's.
        raise UserError(
            f"Hugging Face did not list a repository named {repository}; check the name and "
            "the connection, or see `ex3 models list`."
        ) from error


def fetch(repository: str, name: str, folder: Path) -> Generator[Progress, None, Path]:
    """A repository's file: from Hugging Face's own cache if it is there, or else downloaded."""
    cached = try_to_load_from_cache(repository, name)
    if isinstance(cached, str):
        return Path(cached)
    target = folder / Path(name).name
    if not target.exists():
        yield from download(hf_hub_url(repository, name), target, build_hf_headers())
    return target


def download(url: str, target: Path, headers: dict[str, str]) -> Iterator[Progress]:
    """Download `url`, carrying on from where an earlier run stopped.

    `hf_hub_download` would do, but it starts again from nothing in every new process.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    version = target.with_name(f"{target.name}.etag")
    headers = {**headers, "Accept-Encoding": "identity"}
    if partial.exists() and version.exists():
        # One byte back, so that a finished part still makes a valid range.
        headers["Range"] = f"bytes={max(partial.stat().st_size - 1, 0)}-"
        headers["If-Range"] = version.read_text()
    with _response(url, headers, target.name) as response, partial.open("ab") as file:
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        done = file.truncate(max(file.tell() - 1, 0) if resumed else 0)
        if etag := response.headers.get("ETag"):
            version.write_text(etag)
        total = done + int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_bytes(_CHUNK):
            done += file.write(chunk)
            yield Progress(f"Downloading {target.name}", done, total, "bytes")
    partial.replace(target)
    version.unlink(missing_ok=True)


@contextmanager
def _response(url: str, headers: dict[str, str], name: str) -> Iterator[httpx.Response]:
    try:
        with httpx.stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS
        ) as response:
            yield response.raise_for_status()
    except httpx.HTTPStatusError as error:
        raise UserError(
            f"The download of {name} was refused (HTTP {error.response.status_code}); "
            "choose another model, or set HF_TOKEN if this one needs a sign-in."
        ) from error
    except httpx.HTTPError as error:
        raise UserError(
            f"The download of {name} broke off; check the connection and try again, "
            "and it will carry on from where it stopped."
        ) from error
