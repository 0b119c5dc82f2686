import type { Bank } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import { setting, wholeNumber } from "@onbook/service";
import { z } from "zod";
import { bankText } from "../bank-text.ts";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings, runPath } from "../console-client.ts";
import { print, printJson } from "../output.ts";

export const bank = defineCommand({
  name: "bank",
  summary: "show a run's bank, now or as it stood at a step",
  operands: "<run>",
  settings: consoleClientSettings.extend({
    at: setting(wholeNumber(0).optional(), { value: "STEP", help: "as it stood after that step's review" }),
    generation: setting(z.string().min(1).prefault(LIVE), { value: "NAME", help: "the generation to show" }),
    ...jsonSetting,
  }),
  async run({ at, generation, json, ...settings }, [runId = ""]) {
    const found = await new ConsoleClient(settings).get<Bank>(`${runPath(runId)}/bank`, { at, generation });
    if (json) printJson(found);
    else print(bankText(found));
    return 0;
  },
});
