import { proposalOf } from "@onbook/memory";
import { agentWith } from "../../memory/drive.ts";
import { atLeast, atMost, printTable, type Target } from "../speed/report.ts";
import { type LabelledRun, type LabelledStep, readTable } from "./labelled.ts";
import { casesIn, NEVER } from "./proposals.ts";

const NO_OVERRIDES = { checkTool: [], safeTool: [] };

/** How many of the labelled tools count as writes, by their names alone. */
export function measureTools(folder: string): Target[] {
  const tools = readTable(folder, "tools.tsv");
  const isChecked = ({ tool }: Record<string, string>): boolean => {
    const toolCalls = [{ id: "1", name: tool, arguments: "{}" }];
    return proposalOf({ text: "", reasoning: null, toolCalls }, [], NO_OVERRIDES) !== null;
  };
  const [writes, reads] = ["write", "read"].map((kind) => tools.filter((tool) => tool.kind === kind));
  return [
    atLeast(0.95, "write tools that are checked", writes.filter(isChecked).length, writes.length),
    atMost(0.1, "read tools that are checked", reads.filter(isChecked).length, reads.length),
  ];
}

/** The steps that `rules` objects to, with no gateway or log. */
export async function objectionsOffline(runs: LabelledRun[]): Promise<Set<LabelledStep>> {
  const agent = agentWith({ memoryModel: "rules" });
  const objected = new Set<LabelledStep>();
  for (const run of runs) {
    for (const { view, proposal, step } of await casesIn(run))
      if ((await agent.check(view, proposal, NEVER)).outcome === "objected") objected.add(step);
  }
  return objected;
}

function countsOf(runs: LabelledRun[], objected: Set<LabelledStep>) {
  const writes = (steps: LabelledStep[], label: string): number =>
    steps.flatMap((step) => step.labels).filter((own) => own === label).length;
  const steps = runs.flatMap((run) => run.steps);
  const share = (label: string): [number, number] => [
    writes(
      steps.filter((step) => objected.has(step)),
      label,
    ),
    writes(steps, label),
  ];
  const passing = runs.filter((run) => run.passed);
  // A write that has no label, such as a transfer to a person, was accepted too.
  const wasAccepted = ({ labels }: LabelledStep): boolean =>
    labels.length === 0 || labels.some((label) => label !== "refused");
  const disturbed = passing.filter((run) =>
    run.steps.some((step) => objected.has(step) && wasAccepted(step)),
  );
  return {
    ...{ refused: share("refused"), wrong: share("wrong"), right: share("right") },
    "passing runs, at an accepted write": [disturbed.length, passing.length] as [number, number],
  };
}

/** An objection withholds a whole reply, so it counts against each write in it. */
export function reportRules(runs: LabelledRun[], objected: Set<LabelledStep>): Target[] {
  printTable(
    ["tuning", "held-out", "all"].map((half) => {
      const counts = countsOf(
        runs.filter((run) => half === "all" || run.half === half),
        objected,
      );
      const cells = Object.entries(counts).map(([name, pair]) => [name, pair.join(" of ")]);
      return { "objections in": half, ...Object.fromEntries(cells) };
    }),
  );
  const all = countsOf(runs, objected);
  return [
    atLeast(0.35, "refused writes that rules object to", ...all.refused),
    atMost(
      0.005,
      "passing runs with an objection to an accepted write",
      ...all["passing runs, at an accepted write"],
    ),
  ];
}
