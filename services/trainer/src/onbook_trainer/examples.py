"""The lines of `onbook export --format chat`."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter, ValidationError, field_validator
from pydantic import Json as JsonText
from pydantic.alias_generators import to_camel

from .errors import TrainerError, faults_in

Json = dict[str, Any]


class Turn(BaseModel):
    """What the log knows of the review that an example comes from."""

    model_config = ConfigDict(alias_generator=to_camel)

    phase: Literal["review", "look-up", "edit", "decide", "advise"]
    split: Literal["train", "test"]
    run_id: str
    task_key: str | None
    reward: FiniteFloat | None
    step: int
    trigger: str
    verdict: Literal["reminded", "silent"]
    helpful: bool | None
    after_failure: bool


class _Function(BaseModel):
    name: str
    arguments: JsonText[Json]


class _Call(BaseModel):
    function: _Function


class _Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str
    tool_calls: list[_Call] | None = None


_MESSAGES = TypeAdapter(list[_Message])


class Example(BaseModel):
    """The last message is the reply to learn."""

    messages: list[Json] = Field(min_length=2)
    tools: list[Json] | None = None
    metadata: Turn

    @field_validator("messages")
    @classmethod
    def _can_be_rendered(cls, messages: list[Json]) -> list[Json]:
        """They stay dictionaries, as chat templates and rewards take them."""
        _MESSAGES.validate_python(messages)
        return messages


def read_training(path: Path) -> list[Example]:
    """Held-out examples are passed over, so that a file with both splits leaks nothing."""
    examples = []
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    examples.append(Example.model_validate_json(line))
            except ValidationError as error:
                raise TrainerError(f"{path}, line {number}: {faults_in(error)}") from error
    training = [example for example in examples if example.metadata.split == "train"]
    if not training:
        raise TrainerError(f"{path} holds no training example. Write one with onbook export --format chat.")
    return training


def matters(turn: Turn) -> bool:
    """Whether there is a decision at this turn, and some sign in the log that it was not an idle one."""
    cued = turn.trigger not in ("first", "interval")
    marked = turn.verdict == "reminded" or turn.helpful is not None
    return turn.phase not in ("edit", "look-up") and (cued or marked or turn.after_failure)
