import { label, OnbookError, setting, toggle, wholeNumber } from "@onbook/service";
import type { Amount, CostReport, CostSums } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { counted, dollars, print, printJson, printTable } from "../output.ts";

export const cost = defineCommand({
  name: "cost",
  summary: "show what agents and their memory cost, by run, team, model, day or label",
  settings: consoleClientSettings.extend({
    by: setting(z.string().min(1).prefault("day"), {
      value: "LABEL",
      help: "a label's key, or run, team, model or day",
    }),
    label: setting(z.array(label).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "only runs with it",
    }),
    since: setting(z.string().optional(), { value: "DAY", help: "the first day, as YYYY-MM-DD in UTC" }),
    until: setting(z.string().optional(), { value: "DAY", help: "the last day" }),
    limit: setting(wholeNumber(1).prefault(1000), { value: "N", help: "the most rows; CSV has them all" }),
    csv: setting(toggle.prefault(false), { help: "print CSV" }),
    ...jsonSetting,
  }),
  async run(settings) {
    if (settings.csv && settings.json) throw new OnbookError("Give --csv or --json, not both.");
    const client = new ConsoleClient(settings);
    const { by, label, since, until, limit } = settings;
    const query = { by, label, since, until };
    if (settings.csv) {
      const csv = await (await client.send("GET", "/api/costs.csv", query)).text();
      for (const line of csv.trimEnd().split("\r\n")) print(line);
      return 0;
    }
    const report = await client.get<CostReport & { omitted: number }>("/api/costs", { ...query, limit });
    if (settings.json) printJson(report);
    else if (report.groups.length === 0) print("No model call matches.");
    else printReport(by, report);
    return 0;
  },
});

function printReport(by: string, { groups, total, omitted }: CostReport & { omitted: number }): void {
  const shown = ({ usd, unpriced }: Amount): string =>
    usd !== null && unpriced > 0 ? `at least ${dollars(usd)}` : dollars(usd);
  const cells = ({ agent, memory, loops, repeatedFailures }: CostSums): (string | number)[] => [
    agent.calls,
    ...[agent, memory, loops, repeatedFailures].map(shown),
  ];
  printTable(
    [by.toUpperCase(), "CALLS", "AGENT", "MEMORY", "ON LOOPS", "ON REPEATED FAILURES"],
    [...groups.map((group) => [group.key ?? "(none)", ...cells(group)]), ["Total", ...cells(total)]],
  );
  if (omitted > 0) print(`The total includes ${counted(omitted, "more row")}. Raise --limit.`);
  const unpriced = total.agent.unpriced + total.memory.unpriced;
  if (unpriced > 0)
    print(`No price is known for ${counted(unpriced, "call")}. See --by model, and --prices.`);
}
