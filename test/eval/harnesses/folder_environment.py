"""A Harbor environment that is a temporary folder. It isolates nothing, so it is only for scripted commands."""

import asyncio
import os
import re
import shutil
import tempfile
from functools import cached_property
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult

FOLDERS = ("app", "logs/agent", "logs/artifacts", "logs/verifier", "solution", "tests")


class FolderEnvironment(BaseEnvironment):
    @staticmethod
    def type() -> str:
        return "folder"

    def _validate_definition(self) -> None:
        """There is no image to define."""

    @cached_property
    def _root(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="trial-"))

    def _moved(self, text: str) -> str:
        return re.sub(r"(?<![\w/])/(?:app|logs|solution|tests)\b", lambda found: f"{self._root}{found[0]}", text)

    async def start(self, force_build: bool) -> None:
        for folder in FOLDERS:
            (self._root / folder).mkdir(parents=True)

    async def stop(self, delete: bool) -> None:
        # The socket is in this trial's folder, so no other tmux is touched.
        await self.exec("tmux kill-server")
        shutil.rmtree(self._root, ignore_errors=True)

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self._moved(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self._moved(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self._moved(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self._moved(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        own = {"PATH": os.environ["PATH"], "HOME": str(self._root), "TMUX_TMPDIR": str(self._root)}
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        shell = await asyncio.create_subprocess_exec(
            "bash", "-c", self._moved(command), cwd=self._moved(cwd or "/app"), env={**own, **(env or {})}, **pipes
        )
        stdout, stderr = await asyncio.wait_for(shell.communicate(), timeout_sec)
        return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=shell.returncode)
