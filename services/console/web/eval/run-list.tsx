import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import { counted } from "../format.ts";
import { Hint } from "../parts/frames.tsx";

const MOST_NAMED = 50;

/** A count of runs that opens into links to them. */
export function RunList({
  what,
  runs,
}: {
  what: string;
  runs: { runId: string; value: string; note: string }[];
}): ReactNode {
  return (
    <details>
      <Text component="summary" size="sm" p="sm">
        {counted(runs.length, "run")} {what}
      </Text>
      <ul className="rows">
        {runs.slice(0, MOST_NAMED).map(({ runId, value, note }) => (
          <li key={runId}>
            <Link href={runPath(runId)} className="title line">
              {runId}
            </Link>
            <div className="minor line">
              {value} · {note}
            </div>
          </li>
        ))}
      </ul>
      {runs.length > MOST_NAMED && (
        <Hint>
          <code>onbook eval --json</code> names them all.
        </Hint>
      )}
    </details>
  );
}
