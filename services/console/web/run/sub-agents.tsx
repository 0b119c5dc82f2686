import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import type { Shape } from "../api.ts";
import { counted } from "../format.ts";

interface Props {
  all: Shape<"outline">["subAgents"];
  parentId: string;
  /** Only those that the parent started at this step. */
  step?: number;
}

/** A run's sub-agents, each with its own beneath it. */
export function SubAgents({ all, parentId, step }: Props): ReactNode {
  const own = all.filter((child) => child.parentId === parentId && child.step === (step ?? child.step));
  if (own.length === 0) return null;
  return (
    <ul className="tree" aria-label="Sub-agents">
      {own.map((child) => (
        <li key={child.id}>
          <Link href={runPath(child.id)} className="clamp">
            {child.title || child.id}
          </Link>
          <div className="minor">
            Sub-agent · {counted(child.observed, "step")} · {counted(child.reminded, "reminder")}
          </div>
          <SubAgents all={all} parentId={child.id} />
        </li>
      ))}
    </ul>
  );
}
