import { Pagination } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Page, Shape } from "../api.ts";
import { counted } from "../format.ts";
import { Hint, Loaded } from "../parts/frames.tsx";
import { CheckOf, WithheldReplies } from "./check.tsx";
import { Edits } from "./edits.tsx";
import { useRunApi } from "./live.ts";
import { PAGE_STEPS, type Place } from "./place.ts";
import { ReviewOf } from "./review.tsx";
import { useScrollToStep } from "./scrolling.ts";
import { Step } from "./step.tsx";
import { SubAgents } from "./sub-agents.tsx";

type Checks = { checks: Shape<"check">[] };

export function Timeline({ place, outline }: { place: Place; outline: Shape<"outline"> }): ReactNode {
  const { run, range, generations, step: chosen } = place;
  const steps = useRunApi<Page<"steps", "step">>(run.id, "/steps", range);
  // Without a comparison the second read is the same as the first, and is made once.
  const reviews = [
    useRunApi<Page<"reviews", "review">>(run.id, "/reviews", { ...range, generation: generations[0] }),
    useRunApi<Page<"reviews", "review">>(run.id, "/reviews", { ...range, generation: generations.at(-1) }),
  ];
  const checks = [
    useRunApi<Checks>(run.id, "/checks", { ...range, generation: generations[0] }),
    useRunApi<Checks>(run.id, "/checks", { ...range, generation: generations.at(-1) }),
    // What was withheld is part of the run, whichever generations are shown.
    useRunApi<Checks>(run.id, "/checks", { ...range, generation: "live" }),
  ];
  const checksAt = (step: number, side: number): Shape<"check">[] =>
    checks.at(side)?.data?.checks.filter((check) => check.step === step) ?? [];
  const ready =
    [steps, ...reviews, ...checks].every((query) => query.data && !query.isPlaceholderData) &&
    steps.data?.steps.some(({ number }) => number === chosen);
  useScrollToStep(place, ready === true);

  const nextStep = range.from + range.limit;
  const pages = Math.ceil(run.observed / PAGE_STEPS);
  return (
    <Loaded query={steps}>
      {(page) => (
        <>
          {page.steps.length === 0 && <Hint>This run has no step yet.</Hint>}
          <ol className="timeline" aria-label="Steps" data-sides={generations.length}>
            {page.steps.map((step) => {
              const byOperator = outline.operatorEdits.filter(
                (edit) => Math.max(1, edit.step) === step.number,
              );
              return (
                <li
                  key={step.number}
                  id={`step-${step.number}`}
                  className="panel"
                  tabIndex={-1}
                  aria-current={step.number === chosen && "step"}
                >
                  <Step
                    step={step}
                    href={place.stepHref(step.number)}
                    withheld={<WithheldReplies checks={checksAt(step.number, -1)} />}
                  >
                    <SubAgents all={outline.subAgents} parentId={run.id} step={step.number} />
                  </Step>
                  {generations.map((generation, side) => (
                    <div key={generation} className="review">
                      {generations.length > 1 && <div className="label">{generation}</div>}
                      <ReviewOf step={step} reviews={reviews[side]} place={place} />
                      {checksAt(step.number, side).map((check) => (
                        <CheckOf key={check.id} check={check} place={place} />
                      ))}
                      {side === 0 && byOperator.length > 0 && (
                        <div>
                          <div className="label">By an operator</div>
                          <Edits edits={byOperator} step={step.number} place={place} />
                        </div>
                      )}
                    </div>
                  ))}
                </li>
              );
            })}
          </ol>
          {run.observed >= nextStep && (
            <p className="later">
              <Link href={place.stepHref(nextStep)}>
                {counted(run.observed - nextStep + 1, "later step")}
              </Link>
            </p>
          )}
          {pages > 1 && (
            <Pagination
              size="sm"
              mx="auto"
              total={pages}
              value={place.page}
              getControlProps={(control) => ({ "aria-label": `${control} page` })}
              onChange={(to) => navigate(place.stepHref((to - 1) * PAGE_STEPS + 1))}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
