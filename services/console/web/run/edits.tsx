import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Shape } from "../api.ts";
import type { Place } from "./place.ts";

/** Leads to an entry in the bank as it stood after a step. */
export function EntryLink({
  id,
  title,
  step,
  place,
}: {
  id: string;
  title?: string;
  step: number;
  place: Place;
}): ReactNode {
  return (
    <Link
      className="chip"
      title={title}
      aria-label={`Entry ${id}`}
      href={place.view.href({ step, at: null, entry: id, pane: "bank" })}
    >
      {id}
    </Link>
  );
}

const SIGNS = { knowledge: "+", procedural: "+", status: "~", deletion: "−" };

interface Props {
  edits: Shape<"edit">[];
  step: number;
  place: Place;
}

/** What changed in the bank. */
export function Edits({ edits, step, place }: Props): ReactNode {
  if (edits.length === 0) return null;
  return (
    <ul className="edits" aria-label="Changes to the bank">
      {edits.map(({ kind, entryId, content }, index) => (
        <li key={index} data-kind={kind}>
          <b aria-hidden="true">{SIGNS[kind]}</b>
          <span className="clamp" title={content ?? undefined}>
            {kind === "status" && <span className="minor">status</span>}
            {kind === "deletion" && <span className="minor">deleted {content === null && entryId}</span>}
            {SIGNS[kind] === "+" && <EntryLink id={entryId} step={step} place={place} />}{" "}
            {kind === "deletion" ? <s>{content}</s> : content}
          </span>
        </li>
      ))}
    </ul>
  );
}
