import json
from pathlib import Path

import pytest

from onbook_trainer.config import read_config
from onbook_trainer.errors import TrainerError
from onbook_trainer.examples import Example, Json, matters, read_training
from onbook_trainer.report import form_of
from onbook_trainer.rewards import from_log, load_reward

SILENCE = "<no_intervention/>"
REMINDER = '<context_for_action cites="p3">make failed twice</context_for_action>'
CONFIGS = Path(__file__).parents[1] / "configs"


def line(reply: str = SILENCE, **about: object) -> Json:
    turn = {"phase": "decide", "split": "train", "runId": "r", "taskKey": "t", "reward": 1, "step": 3}
    verdict = "silent" if reply == SILENCE else "reminded"
    turn |= {"trigger": "interval", "verdict": verdict, "helpful": None, "afterFailure": False}
    messages = [{"role": "user", "content": "é\u2028"}, {"role": "assistant", "content": reply}]
    return {"messages": messages, "metadata": turn | about}


@pytest.mark.parametrize(
    ("reply", "taught", "reward"),
    [
        (SILENCE, line(), 1),
        (REMINDER, line(), 0),
        (SILENCE, line(REMINDER), 0),
        (REMINDER, line(REMINDER), 1.5),
        ("<context_for_action>Something else</context_for_action>", line(REMINDER), 1),
        (SILENCE, line(REMINDER, helpful=False), 1),
        (REMINDER, line(REMINDER, helpful=False), 0),
        (SILENCE, line(reward=0), 0.5),
        (REMINDER, line(REMINDER, reward=0, helpful=True), 1.5),
        (REMINDER + SILENCE, line(), -1),
        ("<context_for_action>never closed", line(REMINDER), -1),
        ("<context_for_action> </context_for_action>", line(REMINDER), -1),
        ("I would stay silent.", line(), -1),
    ],
)
def test_the_reward_from_the_log(reply: str, taught: Json, reward: float) -> None:
    assert from_log(reply, Example.model_validate(taught)) == reward


def test_a_reward_is_loaded_by_name() -> None:
    assert load_reward("onbook_trainer.rewards:from_log") is from_log
    for name in ("no_such_module:reward", "json", "not a name"):
        with pytest.raises(TrainerError, match="module:function"):
            load_reward(name)


def test_only_marked_decisions_matter() -> None:
    marked = [line(REMINDER), line(afterFailure=True), line(trigger="repeat")]
    idle = [line(), line(trigger="first"), line(REMINDER, phase="edit")]
    assert [matters(Example.model_validate(one).metadata) for one in marked + idle] == [True] * 3 + [False] * 3


def test_held_out_examples_are_never_read_for_training(tmp_path: Path) -> None:
    path = tmp_path / "all.jsonl"
    lines = [json.dumps(one, ensure_ascii=False) for one in (line(step=1), line(step=2, split="test"))]
    path.write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    assert [example.metadata.step for example in read_training(path)] == [1]


CUT_CALL = {"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "n", "arguments": "{"}}]}
UNUSABLE = [line(reward=float("nan")), line() | {"messages": [{}, {}]}, line() | {"messages": [CUT_CALL] * 2}]


@pytest.mark.parametrize(
    "damage", [b'{"messages": [', b'{"messages": "\xff"}', b"[]", *(json.dumps(one).encode() for one in UNUSABLE)]
)
def test_a_bad_line_is_named(tmp_path: Path, damage: bytes) -> None:
    path = tmp_path / "train.jsonl"
    path.write_bytes(json.dumps(line()).encode() + b"\n" + damage)
    with pytest.raises(TrainerError, match="train.jsonl, line 2"):
        read_training(path)


def test_the_configurations_load_and_a_misspelt_key_does_not(tmp_path: Path) -> None:
    assert len({read_config(path).model for path in CONFIGS.iterdir()}) == 2
    path = tmp_path / "own.toml"
    path.write_text((CONFIGS / "smollm2-135m.toml").read_text().replace("rank", "rnak"))
    with pytest.raises(TrainerError, match="lora.rnak"):
        read_config(path)


def test_a_cut_off_reply_or_prose_is_not_well_formed() -> None:
    def review(content: str, stop: str, verdict: str) -> Json:
        call = {"phase": "edit", "error": None, "stopReason": stop, "reply": json.dumps({"content": content})}
        return {"calls": [call], "verdict": verdict, "edits": [], "rejectedEdits": []}

    reviews = [("<no_edits/>", "stop", "silent"), ("<no_edits/>", "length", "failed"), ("Sure!", "stop", "silent")]
    assert form_of(review(*one) for one in reviews) == {"verdicts": [2, 3], "editReplies": [1, 3], "edits": [0, 0]}
