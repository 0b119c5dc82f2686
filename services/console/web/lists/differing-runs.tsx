import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import type { Shape } from "../api.ts";
import { counted } from "../format.ts";
import { Hint, Pager, Panel } from "../parts/frames.tsx";

type Comparison = Shape<"comparison">;
type Run = Comparison["differing"][number];

const MOST_STEPS_NAMED = 12;

/** The runs in which two generations differ, each with links to the steps where they do. */
export function DifferingRuns({ comparison }: { comparison: Comparison }): ReactNode {
  const { differing, differingCount, next } = comparison;
  const [a, b] = [comparison.a.generation, comparison.b.generation];
  return (
    <Panel title="Runs that differ" aside={<span className="minor">{counted(differingCount, "run")}</span>}>
      {differingCount === 0 && (
        <Hint>Both gave the same reminders at every step that both have reviewed.</Hint>
      )}
      <ul className="rows">
        {differing.map((run) => (
          <DifferingRun key={run.id} run={run} a={a} b={b} />
        ))}
      </ul>
      <Pager next={next} />
    </Panel>
  );
}

function DifferingRun({ run, a, b }: { run: Run; a: string; b: string }): ReactNode {
  const hrefOf = (step?: number): string => runPath(run.id, { generation: a, compare: b, step });
  const kindOf = (step: Run["steps"][number]): string => {
    if (step.a === "failed" || step.b === "failed") return `${step.a === "failed" ? a : b} failed`;
    return step.a === step.b ? "Other words" : `Only ${step.a ? a : b} reminded`;
  };
  return (
    <li>
      <Link href={hrefOf()} className="title line" title={run.title}>
        {run.id}
      </Link>
      {[...new Set(run.steps.map(kindOf))].map((kind) => {
        const steps = run.steps.filter((step) => kindOf(step) === kind);
        return (
          <Group key={kind} gap={4} mt={4} className="minor">
            {kind} at
            {steps.slice(0, MOST_STEPS_NAMED).map(({ step }) => (
              <Link key={step} className="chip" href={hrefOf(step)}>
                step {step}
              </Link>
            ))}
            {steps.length > MOST_STEPS_NAMED && `and ${steps.length - MOST_STEPS_NAMED} more`}
          </Group>
        );
      })}
    </li>
  );
}
