"""A model's tokens and its chat template: from messages to tokens, and from tokens to bytes."""

import ctypes
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import llama_cpp as lib
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ex3_models.engine import Message
from ex3_models.errors import UserError
from ex3_models.llama.log import Log

_SPECIAL = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED
# For base models, which bring no template: the turns as running text.
_PLAIN_TEMPLATE = "{% for message in messages %}{{ message.content }}\n\n{% endfor %}"


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.handle: Any = lib.llama_model_get_vocab(model)
        self.size = lib.llama_vocab_n_tokens(self.handle)
        self._source = (lib.llama_model_chat_template(model, None) or b"").decode()
        tokens = range(self.size)
        self.endings = [token for token in tokens if lib.llama_vocab_is_eog(self.handle, token)]
        special = {
            token: text
            for token in tokens
            if lib.llama_vocab_get_attr(self.handle, token) & _SPECIAL
            and (text := self._text(token)).strip()
        }
        self.markers = sorted(set(special) - set(self.endings))
        """Tokens such as `<think>` and `<|im_start|>`, which belong in no reply."""
        self._special_text = re.compile("|".join(map(re.escape, special.values())) or "(?!)")
        # 0xFF is in no UTF-8 text, so a marker never equals the words that spell it.
        self._pieces = {token: b"\xff%d\xff" % token for token in special}

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (lib.llama_token * (len(data) + 8))()
        count = lib.llama_tokenize(
            self.handle, data, len(data), tokens, len(tokens), False, special
        )
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        if token not in self._pieces:
            buffer = ctypes.create_string_buffer(1024)
            size = lib.llama_token_to_piece(self.handle, token, buffer, len(buffer), 0, True)
            self._pieces[token] = buffer.raw[:size]
        return self._pieces[token]

    def prompt(self, messages: Sequence[Message], opening: str) -> list[int]:
        tokens = self.tokenize(self._render(messages) + self._inert(opening), special=True)
        start = lib.llama_vocab_bos(self.handle)
        if lib.llama_vocab_get_add_bos(self.handle) and tokens[:1] != [start]:
            tokens.insert(0, start)
        return tokens

    @cached_property
    def turn_end(self) -> int:
        """The token with which the chat template ends a reply."""
        turns = [Message("user", "?"), Message("assistant", "§"), Message("user", "?")]
        after = self.tokenize(self._render(turns).partition("§")[2], special=True)
        return next((t for t in after if t in self.endings), lib.llama_vocab_eos(self.handle))

    def _text(self, token: int) -> str:
        if token < 0:
            return ""
        return str(lib.llama_vocab_get_text(self.handle, token), errors="replace")

    def _inert(self, text: str) -> str:
        """Break up anything that spells a marker, so that it is read as the text it is."""
        return self._special_text.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)

    @cached_property
    def _template(self) -> Any:
        sandbox = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        sandbox.filters["tojson"] = lambda value, **_: json.dumps(value, ensure_ascii=False)
        # `generation` tags only mark replies for training.
        source = re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", self._source)
        return sandbox.from_string(source or _PLAIN_TEMPLATE)

    def _render(self, messages: Sequence[Message]) -> str:
        try:
            return str(
                self._template.render(
                    messages=[{"role": m.role, "content": self._inert(m.text)} for m in messages],
                    add_generation_prompt=True,
                    enable_thinking=False,
                    bos_token=self._text(lib.llama_vocab_bos(self.handle)),
                    eos_token=self._text(lib.llama_vocab_eos(self.handle)),
                    raise_exception=_refuse,
                    strftime_now=lambda _: "",
                )
            )
        except Exception as error:  # Somebody else's program, which may fail in any way.
            if len(messages) > 1 and messages[0].role == "system":  # Gemma 2 has no such role.
                merged = Message("user", f"{messages[0].text}\n\n{messages[1].text}")
                return self._render([merged, *messages[2:]])
            raise UserError(
                f"The model's chat template does not work ({error}); choose another model."
            ) from error


@contextmanager
def vocabulary_of(file: Path) -> Iterator[Vocabulary]:
    """A GGUF's vocabulary, without its weights."""
    options = lib.llama_model_default_params()
    options.vocab_only, options.n_gpu_layers = True, 0
    with closing(Log()) as log:
        if not (model := lib.llama_model_load_from_file(bytes(file), options)):
            raise UserError(f"{file} could not be loaded ({log.first_error}); get it again.")
        try:
            yield Vocabulary(model)
        finally:
            lib.llama_model_free(model)
