import { OnbookError, setting, toggle } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings, runPath } from "../console-client.ts";
import { print, printJson } from "../output.ts";

export const stop = defineCommand({
  name: "stop",
  summary: "refuse the model calls of a run and of its sub-agents, or let them go on",
  operands: "<run>",
  settings: consoleClientSettings.extend({
    reason: setting(z.string().optional(), { value: "TEXT", help: "what the agent is told" }),
    undo: setting(toggle.prefault(false), { help: "let the run go on" }),
    ...jsonSetting,
  }),
  async run(settings, [runId = ""]) {
    const { undo, reason } = settings;
    if (undo && reason !== undefined) throw new OnbookError("--reason goes with a stop, not with --undo.");
    const client = new ConsoleClient(settings);
    const path = `${runPath(runId)}/stop`;
    const { projected } = await (undo
      ? client.delete<{ projected: boolean }>(path)
      : client.post<{ projected: boolean }>(path, { reason }));
    if (settings.json) printJson({ runId, stopped: !undo, inForce: projected });
    else if (!projected)
      print(
        "The order is in the log, but not yet in the tables, so it may not be in force. See onbook doctor.",
      );
    else if (undo) print(`Run ${runId} may go on.`);
    else
      print(`Stopped ${runId} and its sub-agents. Gateways follow within two seconds. --undo lets it go on.`);
    return 0;
  },
});
