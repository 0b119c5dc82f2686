import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { command } from "../../infra/build.ts";

const NOWHERE = "http://127.0.0.1:1";

/** Runs `onbook up` on a data folder for as long as `use` takes, which gets a way to run commands against it. */
export async function withOnbook<T>(
  data: string,
  flags: string[],
  use: (onbook: (...args: string[]) => string) => T,
): Promise<T> {
  const own = [
    ...["--data", data, "--gateway-port", "0", "--console-port", "0"],
    ...["--anthropic-upstream", NOWHERE, "--openai-upstream", NOWHERE, "--gemini-upstream", NOWHERE],
  ];
  const up = spawn(process.execPath, [command, "up", ...own, ...flags], {
    env: {},
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(up, "close");
  try {
    for await (const line of createInterface(up.stdout)) {
      const url = /^console +(http:\S+)/.exec(line)?.[1];
      if (!url) continue;
      const options = { env: { ONBOOK_URL: url }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
      return use((...args) => execFileSync(process.execPath, [command, ...args], options));
    }
    throw new Error("onbook up did not start.");
  } finally {
    up.stdout.resume();
    up.kill();
    await closed;
  }
}
