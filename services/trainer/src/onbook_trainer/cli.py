"""Each command imports torch only once it runs, so that help and mistakes are quick."""

import argparse
import os
import shlex
import signal
import sys
import threading
from pathlib import Path

from .config import Config, read_config
from .errors import TrainerError

PROJECT = Path(__file__).parents[2]
BUILT_COMMAND = PROJECT.parents[1] / "dist" / "bin" / "onbook.js"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="onbook-trainer", description="Train a memory agent on Onbook's log.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        default = PROJECT / "configs" / "smollm2-135m.toml"
        added.add_argument("--config", type=Path, default=default, help="the model and its training, as TOML")
        return added

    sft = command("sft", "fine-tune on a teacher's reviews")
    grpo = command("grpo", "reinforce the choice between a reminder and silence")
    for training in (sft, grpo):
        training.add_argument("data", type=Path, help="a file from onbook export --format chat")
        training.add_argument("--out", type=Path, required=True, help="the folder for the adapter")
    grpo.add_argument("--adapter", type=Path, required=True, help="the adapter to start from")

    serve = command("serve", "serve a model behind OpenAI's Chat Completions API, on loopback")
    serve.add_argument("--adapter", type=Path, help="without one, the model is served untrained")
    serve.add_argument("--port", type=int, default=4790)

    loop = command("loop", "log, export, fine-tune, GRPO, serve, replay and score")
    loop.add_argument("--out", type=Path, required=True, help="an empty folder for everything")
    loop.add_argument("--runs", type=Path, help="a folder for onbook import (default: scripted runs)")
    loop.add_argument("--holdout-task", action="append", default=[], metavar="KEY", help="a task to test on")
    loop.add_argument("--teacher", default="rules", metavar="MODEL", help="as --memory-model (default: rules)")
    loop.add_argument("--teacher-url", metavar="URL", help="as --memory-url")
    loop.add_argument("--onbook", type=shlex.split, metavar="COMMAND", help="default: the one built in this clone")
    return parser


def _serve(config: Config, adapter: Path | None, port: int) -> None:
    from .server import create_app, serving
    from .writer import Writer

    name = adapter.resolve().name if adapter else config.model
    with serving(create_app(name, Writer(config, adapter)), port) as url:
        flags = ["--memory-model", f"openai:{name}", "--memory-url", url, *config.prompt.flags()]
        print(f"Serving. Use it with: onbook up {shlex.join(flags)}", flush=True)
        threading.Event().wait()


def _run(given: argparse.Namespace) -> None:
    config = read_config(given.config)
    if given.command == "sft":
        from .sft import fine_tune

        fine_tune(config, given.data, given.out)
    elif given.command == "grpo":
        from .grpo import reinforce

        reinforce(config, given.data, given.adapter, given.out)
    elif given.command == "serve":
        _serve(config, given.adapter, given.port)
    else:
        if not given.onbook and not BUILT_COMMAND.is_file():
            raise TrainerError("Onbook is not built. Run pnpm install, or pass --onbook.")
        from .loop import Plan, run_loop

        command = given.onbook or ["node", str(BUILT_COMMAND)]
        run_loop(config, Plan(command, given.out, given.runs, given.holdout_task, given.teacher, given.teacher_url))


def main() -> None:
    # TRL reports each trainer's use to Hugging Face unless told not to.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # So that the loop stops the Onbook that it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(_parser().parse_args())
    except (TrainerError, OSError, OverflowError) as error:
        sys.exit(f"onbook-trainer: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
