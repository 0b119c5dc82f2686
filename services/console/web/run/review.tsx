import { Group } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Page, Shape } from "../api.ts";
import { clock, compact, dollars, duration } from "../format.ts";
import { CitedLessons, LessonsSeen } from "../lessons/link.tsx";
import { DeliveryBadge, Rating, VerdictBadge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Edits, EntryLink } from "./edits.tsx";
import { CitedSteps, LookUps } from "./look-ups.tsx";
import type { Place } from "./place.ts";

type Review = Shape<"review">;

interface Props {
  step: Shape<"step">;
  reviews: UseQueryResult<Page<"reviews", "review">> | undefined;
  place: Place;
}

/** A review stands beside the last step that it covers. */
export function ReviewOf({ step, reviews, place }: Props): ReactNode {
  if (!reviews?.data || reviews.isPlaceholderData)
    return <span className="minor">{reviews?.error?.message}</span>;
  const review = reviews.data.reviews.find(
    (found) => found.firstStep <= step.number && step.number <= found.lastStep,
  );
  if (!review) return <span className="minor">No verdict yet</span>;
  if (review.lastStep !== step.number) {
    return (
      <span className="minor">
        Reviewed with{" "}
        <Link href={place.stepHref(review.lastStep)} className="in-text">
          step {review.lastStep}
        </Link>
      </span>
    );
  }
  if (review.trigger === "none") return <span className="minor">Skipped: {review.reason}</span>;

  const facts = [
    review.tokens > 0 && `${compact(review.tokens)} tokens`,
    review.costUsd !== 0 && dollars(review.costUsd),
    review.latencyMs > 0 && duration(review.latencyMs),
  ];
  return (
    <>
      <Group gap={6}>
        <VerdictBadge verdict={review.verdict} />
        <span className="minor" title="What prompted the review">
          trigger: {review.trigger}
        </span>
        <span className="minor grow figure">{facts.filter(Boolean).join(" · ")}</span>
      </Group>
      {review.reason && (
        <div className={review.verdict === "failed" ? "prose bad" : "prose minor"}>{review.reason}</div>
      )}
      <LookUps lookUps={review.lookUps} place={place} />
      {review.reminder !== null && (
        <Reminder review={review} recorded={step.imported || review.generation !== "live"} place={place} />
      )}
      <LessonsSeen {...review} />
      <Edits edits={review.edits} step={review.lastStep} place={place} />
      {review.calls.length + review.rejectedEdits.length > 0 && <ModelReplies {...review} />}
    </>
  );
}

function Reminder({
  review,
  recorded,
  place,
}: {
  review: Review;
  recorded: boolean;
  place: Place;
}): ReactNode {
  return (
    <section
      className="reminder"
      aria-label={`Reminder at step ${review.lastStep}`}
      data-verdict={review.verdict}
    >
      <Excerpt text={review.reminder ?? ""} lines={5} />
      <CitedLessons cites={review.cites} />
      {review.entries.length > 0 && (
        <Group gap={4} className="minor">
          Rests on
          {review.entries.map(({ id, content }) => (
            <EntryLink key={id} id={id} title={content} step={review.lastStep} place={place} />
          ))}
        </Group>
      )}
      <CitedSteps cites={review.cites} place={place} />
      <Group gap={6} wrap="nowrap">
        <Group gap={6} className="minor grow">
          {review.verdict === "reminded" && <DeliveryBadge delivery={review} recorded={recorded} />}
          {review.deliveredAt && (
            <span>
              {review.deliveredStep && (
                <>
                  in <Link href={place.stepHref(review.deliveredStep)}>step {review.deliveredStep}</Link>,{" "}
                </>
              )}
              at {clock(review.deliveredAt)}
            </span>
          )}
        </Group>
        <Rating {...review} />
      </Group>
    </section>
  );
}

/** The memory model's own replies, which are rendered only when asked for. */
export function ModelReplies({
  calls,
  rejectedEdits,
  settings,
}: Pick<Shape<"check">, "calls" | "settings"> & Pick<Review, "rejectedEdits">): ReactNode {
  const [open, setOpen] = useState(false);
  const replies = calls.map((call) => `${call.phase}, ${call.model}:\n${call.error ?? call.reply}`);
  const refused = rejectedEdits.map((reason) => `Edit refused: ${reason}`);
  const used = Object.entries(settings)
    .map((setting) => setting.join("="))
    .join(" ");
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="minor">Model replies and settings</summary>
      {open && <Excerpt code lines={8} text={[...refused, ...replies, used].join("\n\n")} />}
    </details>
  );
}
