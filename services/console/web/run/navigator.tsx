import { ActionIcon, Button, Group } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { ChevronDownIcon, ChevronUpIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Shape } from "../api.ts";
import { counted, number } from "../format.ts";
import type { Place } from "./place.ts";

const MAP_WIDTH = 1000;

/** Stays above the timeline: a map of the whole run, and ways to the steps that matter. */
export function Navigator({ place, outline }: { place: Place; outline: Shape<"outline"> }): ReactNode {
  const { run, step, range, stepHref } = place;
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
        {run.observed > 0 && (
          <Button
            size="compact-xs"
            component={Link}
            href={place.view.href({ step: "last", at: null, entry: null })}
          >
            {run.endedAt || run.imported ? "Last step" : "Follow"}
          </Button>
        )}
      </Group>
      {run.observed > 0 && <RunMap place={place} outline={outline} go={go} />}
    </div>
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
      {step && <rect className="here" x={left(step) - 2} y={0.5} width={width + 4} height={19} />}
    </svg>
  );
}
