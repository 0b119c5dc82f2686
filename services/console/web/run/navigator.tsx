import { ActionIcon, Button, Group } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { ChevronDownIcon, ChevronUpIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Shape } from "../api.ts";
import { counted, number } from "../format.ts";
import { useRunApi } from "./live.ts";
import type { Place } from "./place.ts";

const MAP_WIDTH = 1000;

/** Stays above the timeline: a map of the whole run, and ways to the steps that matter. */
export function Navigator({ place, outline: first }: { place: Place; outline: Shape<"outline"> }): ReactNode {
  const { run, step, range, stepHref, generations } = place;
  // Without a comparison this is the same read as the first, and is made once.
  const second = useRunApi<Shape<"outline">>(run.id, "/outline", { generation: generations.at(-1) }).data;
  const inEither = (marks: "reminders" | "failedReviews"): number[] =>
    [...new Set([...first[marks], ...(second?.[marks] ?? [])])].sort((a, b) => a - b);
  const outline = { ...first, reminders: inEither("reminders"), failedReviews: inEither("failedReviews") };
  const go = (to: number | undefined): void => {
    if (to !== undefined && to >= 1 && to <= run.observed) navigate(stepHref(to));
  };
  const here = step ?? range.from - 1;
  const before = (steps: number[]): number | undefined => steps.findLast((other) => other < here);
  const after = (steps: number[]): number | undefined => steps.find((other) => other > here);
  useHotkeys([
    ["j", () => go(here + 1)],
    ["k", () => go(here - 1)],
    ["n", () => go(after(outline.reminders))],
    ["p", () => go(before(outline.reminders))],
  ]);

  const jumps = (noun: string, steps: number[]): ReactNode => (
    <Group gap={2} wrap="nowrap">
      <i className={`key ${noun}`} />
      <span className="minor">{counted(steps.length, noun)}</span>
      <ActionIcon
        size={24}
        variant="subtle"
        color="gray"
        aria-label={`Previous ${noun}`}
        aria-disabled={!before(steps)}
        onClick={() => go(before(steps))}
      >
        <ChevronUpIcon />
      </ActionIcon>
      <ActionIcon
        size={24}
        variant="subtle"
        color="gray"
        aria-label={`Next ${noun}`}
        aria-disabled={!after(steps)}
        onClick={() => go(after(steps))}
      >
        <ChevronDownIcon />
      </ActionIcon>
    </Group>
  );
  const last = Math.min(run.observed, range.from + range.limit - 1);
  const paged = run.observed > last - range.from + 1;
  return (
    <div className="panel navigator">
      <Group gap="4px 14px">
        <h2 className="grow line" title={run.title}>
          {paged && `Steps ${number(range.from)}–${number(last)} of ${number(run.observed)} · `}
          {run.title || run.id}
        </h2>
        {jumps("failure", outline.failures)}
        {jumps("reminder", outline.reminders)}
        {outline.objections.length > 0 && jumps("objection", outline.objections)}
        {run.observed > 0 && <FollowButton place={place} />}
      </Group>
      {run.observed > 0 && <RunMap place={place} outline={outline} go={go} />}
    </div>
  );
}

function FollowButton({ place: { run, view, following } }: { place: Place }): ReactNode {
  const toLast = (): void => view.set({ step: "last", at: null, entry: null });
  if (run.endedAt || run.imported) {
    return (
      <Button size="compact-xs" onClick={toLast}>
        Last step
      </Button>
    );
  }
  return (
    <Button
      size="compact-xs"
      variant={following ? "filled" : "default"}
      aria-pressed={following}
      title={
        following
          ? "The page moves to each new step. Scroll up or press to stop."
          : "Move to each new step as it arrives"
      }
      onClick={following ? () => view.set({ step: null }, { replace: true }) : toLast}
    >
      {following ? "Following" : "Follow"}
    </Button>
  );
}

/** For the pointer. The buttons above it and the bank's slider do the same by keyboard. */
function RunMap({
  place: { run, step, range },
  outline,
  go,
}: {
  place: Place;
  outline: Shape<"outline">;
  go(to: number): void;
}): ReactNode {
  const unit = MAP_WIDTH / run.observed;
  // In a long run one step is thinner than a pixel, and in a short one it is a slab.
  const width = Math.min(24, Math.max(2.5, unit * 0.7));
  const left = (at: number): number => (at - 0.5) * unit - width / 2;
  const marks = (steps: number[], y: number): string =>
    steps.map((at) => `M${left(at)} ${y}h${width}v6h${-width}z`).join("");
  return (
    <svg
      className="map"
      aria-hidden="true"
      viewBox={`0 0 ${MAP_WIDTH} 20`}
      preserveAspectRatio="none"
      onClick={({ clientX, currentTarget }) => {
        const box = currentTarget.getBoundingClientRect();
        go(Math.max(1, Math.ceil(((clientX - box.left) / box.width) * run.observed)));
      }}
    >
      <rect className="shown" x={(range.from - 1) * unit} width={range.limit * unit} height={20} />
      <path className="failure" d={marks(outline.failures, 3)} />
      <path className="troubled" d={marks(outline.failedReviews, 11)} />
      <path className="reminder" d={marks(outline.reminders, 11)} />
      <path className="objection" d={marks(outline.objections, 11)} />
      {step && <rect className="here" x={left(step) - 2} y={0.5} width={width + 4} height={19} />}
    </svg>
  );
}
