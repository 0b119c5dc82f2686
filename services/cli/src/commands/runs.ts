import { label, oneLine, setting, wholeNumber } from "@onbook/service";
import type { RunSummary } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { dollars, print, printJson, printTable } from "../output.ts";

const PAGE = 500;

export const runs = defineCommand({
  name: "runs",
  summary: "list runs, the most recently active first",
  settings: consoleClientSettings.extend({
    label: setting(z.array(label).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "only runs with it; of several values for one key, any will do",
    }),
    search: setting(z.string().optional(), {
      value: "WORDS",
      help: "only runs whose id or task has all these words",
    }),
    outcome: setting(z.enum(["passed", "failed", "none"]).optional(), {
      value: "OUTCOME",
      help: "only runs that passed (a reward of 1 or more), failed, or have none",
    }),
    limit: setting(wholeNumber(1).prefault(1000), { value: "N", help: "the most runs to list" }),
    ...jsonSetting,
  }),
  async run(settings) {
    const client = new ConsoleClient(settings);
    const found: RunSummary[] = [];
    let next: string | null = null;
    do {
      const page: { runs: RunSummary[]; next: string | null } = await client.get("/api/runs", {
        label: settings.label,
        search: settings.search,
        outcome: settings.outcome,
        limit: Math.min(PAGE, settings.limit - found.length),
        cursor: next ?? undefined,
      });
      found.push(...page.runs);
      next = page.next;
    } while (next !== null && found.length < settings.limit);

    const isFiltered = settings.label.length > 0 || settings.search || settings.outcome;
    if (settings.json) printJson({ runs: found, next });
    else if (found.length === 0 && isFiltered) print("No run matches.");
    else if (found.length === 0) print("No runs. Point an agent at the gateway, or use onbook import.");
    else {
      printTable(
        ["RUN", "STATE", "STEPS", "REMINDED", "SILENT", "SKIPPED", "FAILED", "MEMORY", "TASK"],
        found.map((run) => [
          ...[
            run.id,
            run.origin === "trace"
              ? "observed only"
              : run.imported
                ? "imported"
                : run.endedAt
                  ? "ended"
                  : "live",
            run.observed,
          ],
          ...[
            run.reminded,
            run.silent,
            run.skipped,
            run.failed,
            dollars(run.memoryCostUsd),
            oneLine(run.title, 60),
          ],
        ]),
      );
      if (next !== null) print("There are more. Raise --limit.");
    }
    return 0;
  },
});
