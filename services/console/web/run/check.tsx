import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import type { Shape } from "../api.ts";
import { compact, dollars, duration } from "../format.ts";
import { CitedLessons, LessonsSeen } from "../lessons/link.tsx";
import { isLessonId } from "../lessons/words.ts";
import { Excerpt } from "../parts/excerpt.tsx";
import { EntryLink } from "./edits.tsx";
import type { Place } from "./place.ts";
import { ModelReplies } from "./review.tsx";
import { Calls, Part } from "./step.tsx";

type Check = Shape<"check">;

const COLORS = { objected: "grape", silent: "gray", suppressed: "yellow", skipped: "gray", failed: "red" };

const wasWithheld = ({ resolution }: Check): boolean => resolution === "redone" || resolution === "blocked";
const wasRefused = ({
  resolution,
  resolutionReason,
}: Pick<Check, "resolution" | "resolutionReason">): boolean =>
  resolution === "blocked" && resolutionReason === "enforced";

/** What the agent got, in a sentence. It must never suggest that a call was stopped when it ran. */
function resultOf({ held, outcome, resolution, resolutionReason, changed }: Check): string {
  if (!held) return "The reply was not held, so this check changed nothing.";
  if (resolution === null) return "Its gateway has not said what the agent got.";
  if (wasRefused({ resolution, resolutionReason })) return "The call was refused.";
  if (resolution === "blocked") return "The agent was given the objection.";
  if (resolution === "redone")
    return changed ? "The agent chose otherwise." : "The agent chose the same again.";
  return outcome === "silent" && resolutionReason === "silent"
    ? "The reply went to the agent."
    : `The reply went to the agent all the same (${resolutionReason}).`;
}

/** The replies of a step that the agent did not get. They stand before the one that it got. */
export function WithheldReplies({ checks }: { checks: Check[] }): ReactNode {
  const withheld = checks.filter(wasWithheld);
  return (
    <>
      {withheld.map((check) => (
        <section key={check.id} className="withheld" aria-label={`Withheld at step ${check.step}`}>
          <div className="label">{check.kind === "done" ? "Withheld" : "Withheld, and did not run"}</div>
          {check.text.trim() && (
            <Part name="Agent" kind="agent">
              <Excerpt text={check.text} />
            </Part>
          )}
          <Calls calls={check.toolCalls} />
        </section>
      ))}
      {withheld.some((check) => check.resolution === "redone") && !withheld.some(wasRefused) && (
        <div className="label">After the objection</div>
      )}
    </>
  );
}

function subjectOf({ kind, lessonsSeen }: Check): string {
  if (kind === "done") return "a claim of being done";
  // A lesson has a call checked even if it only reads.
  return lessonsSeen.length > 0 ? "a call" : "a write";
}

export function CheckOf({ check, place }: { check: Check; place: Place }): ReactNode {
  const { outcome, objection, step } = check;
  const entries = check.cites.filter((id) => !isLessonId(id));
  const facts = [
    check.tokens && `${compact(check.tokens)} tokens`,
    outcome && check.costUsd !== 0 && dollars(check.costUsd),
    check.heldMs && `held ${duration(check.heldMs)}`,
  ];
  return (
    <section className="check" aria-label={`Check at step ${step}`}>
      <Group gap={6}>
        <Badge color={outcome ? COLORS[outcome] : "gray"}>check: {outcome ?? "no answer yet"}</Badge>
        <span className="minor">{subjectOf(check)}</span>
        <span className="minor grow figure">{facts.filter(Boolean).join(" · ")}</span>
      </Group>
      {check.reason && (
        <div className={outcome === "failed" ? "prose bad" : "prose minor"}>{check.reason}</div>
      )}
      {objection !== null && (
        <div className="objection" data-outcome={outcome}>
          <Excerpt text={objection} lines={8} />
          <CitedLessons cites={check.cites} />
          {entries.length > 0 && (
            <Group gap={4} className="minor">
              Rests on
              {entries.map((id) => (
                <EntryLink key={id} id={id} step={step} place={place} />
              ))}
            </Group>
          )}
        </div>
      )}
      <LessonsSeen {...check} />
      <div className="minor">{resultOf(check)}</div>
      {check.calls.length > 0 && <ModelReplies {...check} rejectedEdits={[]} />}
    </section>
  );
}
