import { setTimeout as sleep } from "node:timers/promises";
import type { OnbookEvent } from "@onbook/schemas";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, ConsoleUnreachable, consoleClientSettings } from "../console-client.ts";
import { narrate } from "../narrate.ts";
import { print, printJson } from "../output.ts";

const RECONNECT_MS = 1000;

export const tail = defineCommand({
  name: "tail",
  summary: "follow steps, banks, verdicts and lessons as they happen, of the fleet or of one run",
  operands: "[run]",
  settings: consoleClientSettings.extend(jsonSetting),
  async run(settings, [run]) {
    const client = new ConsoleClient(settings);
    let connected: boolean | undefined;
    for (;;) {
      try {
        for await (const event of client.stream<OnbookEvent | { type: "Ready" }>("GET", "/api/stream", {
          run,
          lessons: run === undefined,
        })) {
          connected = true;
          if (event.type === "Ready") console.error(`Following ${settings.url}. Ctrl-C stops.`);
          else if (settings.json) printJson(event);
          else show(narrate(event));
        }
      } catch (error) {
        if (connected === undefined || !(error instanceof ConsoleUnreachable)) throw error;
      }
      if (connected) console.error("Lost the console. Events are not shown until it is back.");
      connected = false;
      await sleep(RECONNECT_MS);
    }
  },
});

function show(line: string | null): void {
  if (line !== null) print(line);
}
