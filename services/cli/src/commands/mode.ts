import type { Mode } from "@onbook/schemas";
import { OnbookError, setting } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { counted, print, printJson, printTable } from "../output.ts";

interface Switched {
  projected: boolean;
  label: string | null;
  runs?: number;
  liveRuns?: number;
}

interface Modes {
  fleet: Mode;
  labels: { label: string; mode: Mode }[];
  teams?: { team: string; label: string | null; mode: Mode }[];
}

const MODES = ["on", "shadow", "off", "clear"];

export const mode = defineCommand({
  name: "mode",
  summary: "show the modes, or switch the fleet or a label to on, shadow or off; clear removes a switch",
  operands: "[mode]",
  settings: consoleClientSettings.extend({
    label: setting(z.array(z.string()).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "switch the runs with it, not the fleet",
    }),
    ...jsonSetting,
  }),
  async run(settings, [wanted]) {
    if (wanted !== undefined && !MODES.includes(wanted)) {
      throw new OnbookError(`"${wanted}" is not a mode. Use on, shadow, off or clear.`);
    }
    const client = new ConsoleClient(settings);
    const targets = wanted === undefined ? [] : settings.label.length > 0 ? settings.label : [null];
    // A bad label among several is refused before any is switched.
    if (wanted !== "clear" && targets.length > 1)
      for (const label of settings.label) await client.get("/api/modes/matches", { label });
    const switched: Switched[] = [];
    for (const label of targets)
      switched.push(await client.post("/api/modes", { label, mode: wanted === "clear" ? null : wanted }));
    const inForce = switched.every(({ projected }) => projected);
    const matches = switched.map(({ label, runs, liveRuns }) => ({ label, runs, liveRuns }));

    const modes = await client.get<Modes>("/api/modes");
    if (settings.json) printJson({ ...modes, inForce, matches });
    else {
      printTable(
        ["RUNS", "MODE"],
        [
          ["the fleet", modes.fleet],
          ...modes.labels.map((own) => [own.label, own.mode]),
          ...(modes.teams ?? []).map(({ team, label, mode }) => [`team ${team} ${label ?? ""}`.trim(), mode]),
        ],
      );
      for (const { label, runs, liveRuns } of matches) {
        if (label === null || runs === undefined) continue;
        if (runs > 0) print(`${label} matches ${counted(runs, "run")}, ${liveRuns} of them live.`);
        else print(`${label} matches no run so far. Only labels that agents send count, and case matters.`);
      }
      if (!inForce)
        print("The switch is in the log, and takes effect when the projector reaches it. See onbook doctor.");
    }
    return 0;
  },
});
