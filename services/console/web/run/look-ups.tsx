import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Shape } from "../api.ts";
import { number } from "../format.ts";
import { Excerpt } from "../parts/excerpt.tsx";
import type { Place } from "./place.ts";

function StepLink({ step, place }: { step: number; place: Place }): ReactNode {
  return (
    <Link className="chip" href={place.stepHref(step)}>
      step {number(step)}
    </Link>
  );
}

/** The steps among a reminder's cites, which are written `step:7`. */
export function CitedSteps({ cites, place }: { cites: string[]; place: Place }): ReactNode {
  const steps = cites.flatMap((cite) => /^step:(\d+)$/.exec(cite)?.[1] ?? []).map(Number);
  if (steps.length === 0) return null;
  return (
    <Group gap={4} className="minor">
      Found in
      {steps.map((step) => (
        <StepLink key={step} step={step} place={place} />
      ))}
    </Group>
  );
}

export function LookUps({ lookUps, place }: { lookUps: Shape<"lookUp">[]; place: Place }): ReactNode {
  return lookUps.map(({ query, step, excerpts, note }, index) => (
    <details key={index}>
      <summary className="minor">
        Looked up{" "}
        {[query && `“${query}”`, step !== null && `step ${number(step)}`].filter(Boolean).join(" in ")}
      </summary>
      {note && <div className="prose minor">{note}</div>}
      {[...new Set(excerpts.map((excerpt) => excerpt.step))].map((found) => (
        <div key={found}>
          <StepLink step={found} place={place} />
          <Excerpt
            code
            text={excerpts
              .filter((excerpt) => excerpt.step === found)
              .map(({ kind, text }) => `${kind}: ${text}`)
              .join("\n")}
          />
        </div>
      ))}
    </details>
  ));
}
