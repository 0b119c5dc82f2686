"""Made-up runs of a shell agent, so that the loop needs no recordings. No model wrote or played them."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from .examples import Json


class Task(NamedTuple):
    text: str
    check: str
    error: str
    file: str


TASKS = {
    "csv": Task("Fix the CSV parser. Do not edit the tests.", "pytest", "KeyError: 'name'", "parse.py"),
    "build": Task("Make the build pass. You must keep C99.", "make", "error: unknown type u8", "main.c"),
    "site": Task("Repair the site. Never touch vendor.", "npm test", "TypeError: x is null", "app.js"),
    "schema": Task("Add the index. Do not drop data.", "./migrate", "ERROR: no such column", "up.sql"),
    "crate": Task("Get the crate to compile. Never use unsafe.", "cargo build", "error: moved value", "lib.rs"),
    "report": Task("Produce the report. It must be JSON.", "python run.py", "ValueError: bad date", "run.py"),
    "deploy": Task("Publish the docs. Do not force push.", "./deploy", "fatal: bad remote", "deploy.cfg"),
    "server": Task("Start the API. It must use port 80.", "go test", "panic: nil map", "api.go"),
}
HELD_OUT = "server"
#: How often each run of a task meets the same failure.
FAILURES = (1, 3, 3)


def _commands(task: Task, failures: int, chance: random.Random) -> list[tuple[str, str]]:
    """The agent looks about, fails once or several times in the same way, and mostly gets there."""
    asides = [("ls", task.file), (f"wc -l {task.file}", "40"), ("git status -s", f"M {task.file}"), ("pwd", "/app")]
    edit = (f"sed -i s/old/new/ {task.file}", "")
    commands = [chance.choice(asides)]
    for _ in range(failures):
        commands += [(task.check, task.error), *chance.sample([*asides, edit], chance.choice([0, 1, 1]))]
    return [*commands, edit, (task.check, "ok")] if chance.random() < 0.7 else commands


def _run(name: str, task: Task, failures: int, chance: random.Random) -> Json:
    commands = _commands(task, failures, chance)
    steps: list[Json] = [{"source": "user", "message": task.text}]
    for number, (command, output) in enumerate(commands, 1):
        call = {"tool_call_id": f"c{number}", "function_name": "bash", "arguments": {"command": command}}
        result = {"source_call_id": f"c{number}", "content": output, "extra": {"is_error": output == task.error}}
        steps.append({"source": "agent", "message": "", "tool_calls": [call], "observation": {"results": [result]}})
    trajectory = {
        "schema_version": "ATIF-v1.6",
        "session_id": name,
        "agent": {"name": "scripted", "version": "1", "model_name": "scripted"},
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
    }
    return {"trial_name": name, "reward": int(commands[-1][1] == "ok"), "trajectory": trajectory}


def write_runs(folder: Path, seed: int) -> None:
    folder.mkdir(parents=True)
    chance = random.Random(seed)
    for key, task in TASKS.items():
        for trial, failures in enumerate(FAILURES):
            name = f"{key}__{trial}"
            (folder / f"{name}.json").write_text(json.dumps(_run(name, task, failures, chance)), "utf-8")
