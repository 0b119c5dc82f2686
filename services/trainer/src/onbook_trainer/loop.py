"""Log, export, fine-tune, GRPO, serve, replay and score, in one go."""

import gc
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .config import Config
from .errors import TrainerError
from .examples import Json
from .grpo import reinforce
from .onbook import Onbook, running
from .report import form_of, table_of
from .scripted import HELD_OUT, write_runs
from .server import create_app, serving
from .sft import fine_tune
from .writer import Writer


@dataclass(frozen=True)
class Plan:
    command: list[str]
    out: Path
    runs: Path | None
    holdout_tasks: list[str]
    teacher: str
    teacher_url: str | None


@contextmanager
def _stage(name: str, times: dict[str, Json]) -> Iterator[None]:
    print(f"== {name}", flush=True)
    wall, cpu = time.monotonic(), time.process_time()
    yield
    # Trainers hold their model in reference cycles, and the next stage needs the memory.
    gc.collect()
    times[name] = {"seconds": round(time.monotonic() - wall), "cpuSeconds": round(time.process_time() - cpu)}


def _held_out_runs(test: Path) -> list[str]:
    with test.open(encoding="utf-8") as lines:
        runs = sorted({json.loads(line)["metadata"]["runId"] for line in lines})
    if not runs:
        raise TrainerError("No task is held out. Name one with --holdout-task.")
    return runs


def _examine(onbook: Onbook, config: Config, name: str, adapter: Path | None, runs: list[str]) -> Json:
    """The model reviews the held-out runs through the coach, keeping its own bank."""
    chosen = [flag for run in runs for flag in ("--run", run)]
    with serving(create_app(name, Writer(config, adapter))) as url:
        model = ["--memory-model", f"openai:{name}", "--memory-url", url, *config.prompt.flags()]
        # One run at a time, since the server answers one call at a time and those in its queue would time out.
        for run in runs:
            # A model whose every review fails is a result here, and a waiting replay would call it an error.
            onbook.run("replay", "--into", name, "--run", run, *model, "--yes", "--detach")
            onbook.await_reviews(run, name)
    form = form_of(review for run in runs for review in onbook.reviews(run, name))
    return {"wellFormed": form, "score": json.loads(onbook.run("score", name, *chosen, "--json"))}


def run_loop(config: Config, plan: Plan) -> None:
    out = plan.out
    if out.exists() and any(out.iterdir()):
        raise TrainerError(f"{out} is not empty. Pass another --out.")
    out.mkdir(parents=True, exist_ok=True)
    runs = plan.runs or out / "runs"
    holdout = [flag for task in plan.holdout_tasks for flag in ("--holdout-task", task)]
    if plan.runs is None:
        write_runs(runs, config.seed)
        holdout = holdout or ["--holdout-task", HELD_OUT]
    teacher = ["--memory-model", plan.teacher, *(["--memory-url", plan.teacher_url] if plan.teacher_url else [])]
    about = {
        "runs": str(plan.runs or "scripted: made up by a program, with no model"),
        "teacher": "rules: a script, not a model" if plan.teacher == "rules" else plan.teacher,
        "student": config.model,
    }
    times: dict[str, Json] = {}
    stages: dict[str, Json] = {}
    flags = [*teacher, "--preset", config.prompt.preset, "--review-deadline", "30m"]
    with running(plan.command, out, flags) as onbook:
        with _stage("log", times):
            onbook.run("import", runs, "--yes")
        with _stage("export", times):
            split = [*holdout, "--holdout", "0"] if holdout else []
            onbook.run("export", "--format", "chat", "--out", out / "data", *split, *config.prompt.flags())
            held_out = _held_out_runs(out / "data" / "test.jsonl")
        with _stage("fine-tune", times):
            fine_tune(config, out / "data" / "train.jsonl", out / "sft")
        with _stage("GRPO", times):
            reinforce(config, out / "data" / "train.jsonl", out / "sft", out / "grpo")
        for name, adapter in (("untrained", None), ("sft", out / "sft"), ("grpo", out / "grpo")):
            with _stage(f"serve, replay and score {name}", times):
                stages[name] = _examine(onbook, config, name, adapter, held_out)

    report = {**about, "heldOut": held_out, "stages": stages, "times": times}
    (out / "report.json").write_text(json.dumps(report, indent=2) + "\n", "utf-8")
    print("", *(f"{name:8} {value}" for name, value in about.items()), sep="\n")
    print(f"\nWell-formed replies, and agreement with the teacher, on {len(held_out)} held-out runs:\n")
    print(table_of(stages))
