"""Drives the `onbook` command, as a user would."""

import json
import os
import re
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .errors import TrainerError
from .examples import Json

#: The loop's gateway relays nothing.
NOWHERE = "http://127.0.0.1:1"


def _environment() -> dict[str, str]:
    """Without the settings of an Onbook that the user runs, which would send the loop's runs to its log."""
    return {name: value for name, value in os.environ.items() if not name.startswith("ONBOOK_")}


@dataclass(frozen=True)
class Onbook:
    command: list[str]
    url: str

    def run(self, *arguments: str | Path) -> str:
        line = [*self.command, *map(str, arguments), "--url", self.url]
        done = subprocess.run(line, stdout=subprocess.PIPE, encoding="utf-8", env=_environment(), check=False)
        if done.returncode != 0:
            raise TrainerError(f"onbook {arguments[0]} ended with status {done.returncode}.")
        return done.stdout

    def _ask(self, path: str, body: Json | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/api{path}", data, {"content-type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return dict(json.load(response))

    def await_reviews(self, run: str, generation: str) -> None:
        while True:
            progress = self._ask("/progress", {"runs": [run], "generation": generation})["runs"]
            if progress and progress[0]["settled"] and progress[0]["covered"]:
                return
            time.sleep(1)

    def reviews(self, run: str, generation: str) -> Iterator[Json]:
        cursor: dict[str, str] = {}
        while True:
            query = urllib.parse.urlencode({"generation": generation, **cursor})
            page = self._ask(f"/runs/{urllib.parse.quote(run, safe='')}/reviews?{query}")
            yield from page["reviews"]
            if page["next"] is None:
                return
            cursor = {"cursor": page["next"]}


@contextmanager
def running(command: list[str], folder: Path, flags: list[str]) -> Iterator[Onbook]:
    """An embedded Onbook of the loop's own, on free ports."""
    log = folder / "onbook.log"
    ports = ["--gateway-port", "0", "--console-port", "0"]
    upstreams = ["--anthropic-upstream", NOWHERE, "--openai-upstream", NOWHERE, "--gemini-upstream", NOWHERE]
    line = [*command, "up", "--data", str(folder / "log"), *ports, *upstreams, *flags]
    with (
        log.open("w") as output,
        subprocess.Popen(line, stdout=output, stderr=output, env=_environment()) as process,
    ):
        try:
            while not (found := re.search(r"^console +(http://\S+)\s", log.read_text("utf-8"), re.MULTILINE)):
                if process.poll() is not None:
                    raise TrainerError(f"onbook up did not start: {log.read_text('utf-8').strip()}")
                time.sleep(0.2)
            yield Onbook(command, found[1])
        finally:
            process.terminate()
