import type { Mode } from "@onbook/schemas";
import { label, OnbookError, setting } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { print, printJson, printTable } from "../output.ts";

const MODES = ["on", "shadow", "off", "clear"];

export const mode = defineCommand({
  name: "mode",
  summary: "show the modes, or switch the fleet or a label to on, shadow or off; clear removes a switch",
  operands: "[mode]",
  settings: consoleClientSettings.extend({
    label: setting(z.array(label).prefault([]), {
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
    let inForce = true;
    for (const target of targets) {
      const switched = { label: target, mode: wanted === "clear" ? null : wanted };
      const { projected } = await client.post<{ projected: boolean }>("/api/modes", switched);
      inForce &&= projected;
    }

    const modes = await client.get<{ fleet: Mode; labels: { label: string; mode: Mode }[] }>("/api/modes");
    if (settings.json) printJson({ ...modes, inForce });
    else {
      printTable(
        ["RUNS", "MODE"],
        [["the fleet", modes.fleet], ...modes.labels.map((own) => [own.label, own.mode])],
      );
      if (!inForce)
        print("The switch is in the log, and takes effect when the projector reaches it. See onbook doctor.");
    }
    return 0;
  },
});
