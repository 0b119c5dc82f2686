"""Turns messages into a model's text. Training and serving both go through here, so they cannot differ."""

import json
from importlib.resources import files

from transformers import AutoTokenizer

from .errors import TrainerError
from .examples import Example, Json


def _with_parsed_arguments(message: Json) -> Json:
    """The API holds a call's arguments as text, and templates expect an object."""
    calls = [
        {**call, "function": {**call["function"], "arguments": json.loads(call["function"]["arguments"])}}
        for call in message.get("tool_calls") or []
    ]
    return {**message, "tool_calls": calls} if calls else message


class Template:
    def __init__(self, model: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(model)
        if "tools" not in str(self.tokenizer.chat_template):
            if self.tokenizer.eos_token != "<|im_end|>":
                raise TrainerError(f"{model} has no chat template with tools, and does not use ChatML.")
            self.tokenizer.chat_template = files(__package__).joinpath("tools.jinja").read_text("utf-8")

    def _render(self, messages: list[Json], tools: list[Json] | None, *, ask: bool) -> str:
        parsed = [_with_parsed_arguments(message) for message in messages]
        options = {"tools": tools, "add_generation_prompt": ask, "enable_thinking": False}
        return str(self.tokenizer.apply_chat_template(parsed, tokenize=False, **options))

    def prompt(self, messages: list[Json], tools: list[Json] | None) -> str:
        return self._render(messages, tools, ask=True)

    def split(self, example: Example) -> tuple[str, str]:
        """The prompt, and the reply up to its end-of-turn token."""
        prompt = self.prompt(example.messages[:-1], example.tools)
        whole = self._render(example.messages, example.tools, ask=False)
        if not whole.startswith(prompt):
            raise TrainerError("The model's chat template writes a prompt differently once it has a reply.")
        return prompt, whole[len(prompt) :].rstrip()

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))
