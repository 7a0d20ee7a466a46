"""The calls that go to a server, and what their failures mean to the user."""

import math
import os
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx2
import openai

from ex3_models.engine import WINDOW, Finish, Request
from ex3_models.errors import UserError
from ex3_models.server.address import KEY_VARIABLE, Address
from ex3_models.server.dialects import Dialect, dialect_of, extras, for_a_schema

SILENCE_SECONDS = 300.0
_CONNECT_SECONDS, _RETRIES = 5.0, 3
_LIKELIEST = 20  # The most that OpenAI's interface tells.
_SAID_CHARACTERS = 200


class Connection:
    def __init__(self, address: Address, silence: float) -> None:
        self._address, self._silence = address, silence
        self.model, self.window = address.model, WINDOW
        self.dialect: Dialect = "schema"
        self._key = os.environ.get(KEY_VARIABLE, "").strip() or "none"
        # No proxy and no redirect: text goes to the server that was named, and to no other.
        self.client = openai.AsyncOpenAI(
            base_url=address.url,
            api_key=self._key,
            timeout=openai.Timeout(silence, connect=_CONNECT_SECONDS),
            max_retries=_RETRIES,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=False, follow_redirects=False),
        )

    async def greet(self) -> None:
        """Learn which model is meant, its window, and what kind of server has it."""
        with self._explained():
            cards = {card.id: card.to_dict() for card in (await self.client.models.list()).data}
        if not self.model and len(cards) == 1:
            (self.model,) = cards
        if self.model not in cards:
            raise UserError(
                f"{self._address.host} has {', '.join(list(cards)[:8]) or 'no models'}; "
                f"name one after the address, as in {self._address.url}#NAME."
            )
        card: dict[str, Any] = cards[self.model]
        self.dialect = dialect_of(card.get("owned_by", ""))
        told = card.get("max_model_len") or (card.get("meta") or {}).get("n_ctx")
        self.window = min(told or WINDOW, WINDOW)

    async def pieces(self, request: Request) -> AsyncGenerator[tuple[str, Finish | None]]:
        """The reply as the server sends it. The last piece says how it ended."""
        opening, text, sent = request.opening, "", 0
        if self.dialect == "schema":
            request = for_a_schema(request)
        quoted = self.dialect == "schema" and request.grammar
        with self._explained():
            async with await self._create(request, stream=True) as chunks:
                async for chunk in chunks:
                    for choice in chunk.choices:
                        text += choice.delta.content or ""
                        ended = choice.finish_reason
                        reply = text
                        if quoted:  # A JSON string, which is whole only at its end.
                            reply = text.strip().removeprefix('"').removesuffix('"') * bool(ended)
                        reply = _without_echo(reply, opening, bool(ended))
                        yield reply[sent:], ended and ("limit" if ended == "length" else "done")
                        sent = len(reply)
                        if ended:
                            return
            raise httpx2.RemoteProtocolError("The reply broke off.")

    async def likeliest(self, request: Request) -> list[tuple[str, float]]:
        """The tokens that the reply might start with, and their odds, if the server tells."""
        plain = replace(request, max_tokens=1, grammar=None)
        with self._explained():
            answer = await self._create(plain, logprobs=True, top_logprobs=_LIKELIEST)
            told = answer.choices[0].logprobs
            tops = told.content[0].top_logprobs if told and told.content else []
            return [(each.token, math.exp(each.logprob)) for each in tops]

    async def odds(self, request: Request) -> tuple[float, ...]:
        """A choice that is not among the likeliest first tokens has next to none."""
        if not (starts := await self.likeliest(request)):
            raise UserError(f"{self._address.host} tells no log probabilities; use another server.")
        weights = [
            1e-9 + sum(p for t, p in starts if t.strip() and choice.strip().startswith(t.strip()))
            for choice in request.choices
        ]
        return tuple(weight / sum(weights) for weight in weights)

    async def _create(self, request: Request, **options: Any) -> Any:
        messages: Any = [{"role": m.role, "content": m.text} for m in request.messages]
        messages += [{"role": "assistant", "content": request.opening}] * bool(request.opening)
        return await self.client.chat.completions.create(
            model=self.model,
            messages=messages,
            max_tokens=request.max_tokens,
            temperature=request.sampling.temperature,
            seed=request.sampling.seed,
            extra_body=extras(self.dialect, request),
            **options,
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        server = f"The server at {self._address.host}"
        try:
            yield
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise UserError(f"{server} wants a key; set {KEY_VARIABLE} to its own.") from error
        except (openai.APITimeoutError, httpx2.TimeoutException) as error:
            raise UserError(f"{server} did not answer in time; try again to carry on.") from error
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise UserError(
                f"{server} cannot be reached; see that it runs, then try again to carry on."
            ) from error
        except openai.APIError as error:
            said = " ".join(error.message.split())
            said = said if self._key == "none" else said.replace(self._key, "…")
            raise UserError(
                f"{server} refused ({said[:_SAID_CHARACTERS]}); check the address and its log."
            ) from error
        except (AttributeError, TypeError, ValueError) as error:  # Such as a web page.
            raise UserError(
                f"{server} does not answer as OpenAI's does; check the address."
            ) from error


def _without_echo(text: str, opening: str, ended: bool) -> str:
    """Some servers send back the words that were put in the model's mouth."""
    echo, said = opening.strip(), text.lstrip()
    if echo and said.startswith(echo):  # With or without the space after them.
        rest, space = said[len(echo) :], opening[len(opening.rstrip()) :]
        return "" if space.startswith(rest) else rest.removeprefix(space)
    return "" if echo and echo.startswith(said) and not ended else text
