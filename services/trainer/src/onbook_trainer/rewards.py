"""Rewards for GRPO. One takes a sampled reply and the example that it answers, and returns a number."""

import pkgutil
import re
from collections.abc import Callable
from typing import cast

from .errors import TrainerError
from .examples import Example
from .replies import reminder_in, verdict_in

Reward = Callable[[str, Example], float]

MALFORMED = -1.0
#: The teacher's choices count for less in a run that it did not save.
FAILED_RUN_WEIGHT = 0.5
WORDING_WEIGHT = 0.5


def _overlap(one: str, other: str) -> float:
    ours, theirs = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
    return len(ours & theirs) / max(1, len(ours | theirs))


def from_log(reply: str, example: Example) -> float:
    """Agreement with the operator's rating, or else with the teacher. No task is run again."""
    verdict = verdict_in(reply)
    if verdict is None:
        return MALFORMED
    turn = example.metadata
    wanted = turn.verdict == "reminded" and turn.helpful is not False
    if (verdict == "reminded") != wanted:
        return 0.0
    taught = reminder_in(example.messages[-1]["content"])
    wording = WORDING_WEIGHT * _overlap(reminder_in(reply), taught) if wanted else 0.0
    doubtful = turn.helpful is None and turn.reward is not None and turn.reward <= 0
    return (1 + wording) * (FAILED_RUN_WEIGHT if doubtful else 1)


def load_reward(name: str) -> Reward:
    try:
        reward = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise TrainerError(f"The reward {name} cannot be loaded ({error}). Name it as module:function.") from error
    if not callable(reward):
        raise TrainerError(f"The reward {name} is not a function. Name it as module:function.")
    return cast(Reward, reward)
