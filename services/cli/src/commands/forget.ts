import { setTimeout as sleep } from "node:timers/promises";
import { setting, toggle } from "@onbook/service";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings, runPath } from "../console-client.ts";
import { print, printJson } from "../output.ts";

export const forget = defineCommand({
  name: "forget",
  summary: "remove a run and its sub-agents from every table, export and later rebuild",
  operands: "<run>",
  settings: consoleClientSettings.extend({
    detach: setting(toggle.prefault(false), { help: "do not wait until the tables show it" }),
    ...jsonSetting,
  }),
  async run(settings, [runId = ""]) {
    const client = new ConsoleClient(settings);
    const { runs, offsets } = await client.post<{ runs: string[]; offsets: number[] }>(
      `${runPath(runId)}/forget`,
      {},
    );
    while (
      !settings.detach &&
      !(await client.post<{ projected: boolean }>("/api/progress", { offsets })).projected
    ) {
      await sleep(100);
    }
    if (settings.json) printJson({ runs });
    else print(`Forgot ${runs.join(", ")}. The bytes stay in the log until its retention ends.`);
    return 0;
  },
});
