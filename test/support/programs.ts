// The optional programs that some tests need. Each is looked for when it is asked about.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { INSTALLER_ENV } from "./installers.ts";

export function onPath(program: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** The headless shell comes first: the whole browser also draws its own toolbar, in one more process for each test. */
export function findChromium(): string | undefined {
  return onPath("chromium-headless-shell") ?? onPath("chromium");
}

export const UV_ENV = { ...INSTALLER_ENV, UV_PYTHON_DOWNLOADS: "never" };

export function hasUvAndPython(): boolean {
  return spawnSync("uv", ["python", "find", ">=3.10"], { env: UV_ENV }).status === 0;
}
