import type { Marks, Score } from "@onbook/evaluation";
import { OnbookError, setting, toggle } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { counted, percent, print, printJson, printTable } from "../output.ts";
import { runChoiceSettings } from "../run-choice.ts";

export const score = defineCommand({
  name: "score",
  summary: "score when a generation speaks, against another generation or operators' ratings",
  operands: "<generation>",
  settings: consoleClientSettings.extend({
    reference: setting(z.string().min(1).optional(), {
      value: "GENERATION",
      help: "the generation that is taken to be right (default: live)",
    }),
    ratings: setting(toggle.prefault(false), { help: "take operators' ratings to be right instead" }),
    ...runChoiceSettings,
    ...jsonSetting,
  }),
  async run(settings, [generation = ""]) {
    const { ratings, run: runs, label } = settings;
    if (ratings && settings.reference) throw new OnbookError("Pass --reference or --ratings, not both.");
    const reference = ratings ? null : (settings.reference ?? "live");
    if (reference === generation) {
      throw new OnbookError(`${generation} would be scored against itself. Pass --reference or --ratings.`);
    }
    const request = { generation, reference, runs, label };
    const found = await new ConsoleClient(settings).post<Score & { unjudged: number }>("/api/score", request);
    if (settings.json) printJson(found);
    else printScore(found, generation, reference ?? "the ratings");
    return 0;
  },
});

function printScore(found: Score & { unjudged: number }, generation: string, reference: string): void {
  const { turns, wanted, failed, pending, unjudged } = found;
  const row = (name: string, { spoke, precision, recall, f1, agreement }: Marks): (string | number)[] => [
    ...[name, spoke],
    ...[precision, recall, f1, agreement].map(percent),
  ];
  if (turns === 0) print(`No turn has both a verdict in ${generation} and a judgement from ${reference}.`);
  else {
    print(`${counted(turns, "turn")} judged by ${reference}, with a reminder called for at ${wanted}.\n`);
    printTable(
      ["", "SPOKE", "PRECISION", "RECALL", "F1", "AGREEMENT"],
      [
        row(generation, found.scored),
        row("always speak", found.alwaysSpeak),
        row("never speak", found.neverSpeak),
      ],
    );
  }
  if (failed > 0)
    print(`Failed or refused by a limit, and so in agreement with nothing: ${counted(failed, "turn")}.`);
  if (pending > 0) print(`Left out, as ${generation} has not reached them: ${counted(pending, "turn")}.`);
  if (unjudged > 0) print(`Left out, as nothing judges their steps: ${counted(unjudged, "reminder")}.`);
}
