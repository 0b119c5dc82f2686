import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from .errors import TrainerError, faults_in


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Prompt(Section):
    """The coach's settings that shape a prompt. A model is trained and used under the same ones."""

    preset: Literal["lean", "paper"]
    window: PositiveInt
    context_tokens: PositiveInt

    def flags(self) -> list[str]:
        return ["--preset", self.preset, "--window", str(self.window), "--context-tokens", str(self.context_tokens)]


class Lora(Section):
    rank: PositiveInt
    alpha: PositiveInt
    top_layers: PositiveInt | None = None


class Sft(Section):
    steps: PositiveInt
    batch: PositiveInt
    accumulate: PositiveInt
    learning_rate: PositiveFloat


class Grpo(Section):
    steps: PositiveInt
    group: int = Field(ge=2)
    prompts: PositiveInt
    reply_tokens: PositiveInt
    learning_rate: PositiveFloat
    temperature: PositiveFloat = 1
    reward: str = "onbook_trainer.rewards:from_log"


class Config(Section):
    model: str
    max_tokens: PositiveInt
    reply_tokens: PositiveInt
    lookup_tokens: PositiveInt | None = None
    checkpointing: bool = False
    seed: int = 0
    prompt: Prompt
    lora: Lora
    sft: Sft
    grpo: Grpo


def read_config(path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise TrainerError(f"{path}: {faults_in(error)}") from error
    except ValueError as error:
        raise TrainerError(f"{path}: {error}") from error
