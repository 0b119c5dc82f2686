// What goes into a run's state machine, and what comes out.
import type {
  Bank,
  Check,
  Digested,
  MemoryAgent,
  Proposal,
  Reason,
  Review,
  SectionPlan,
  View,
} from "@onbook/memory";
import { type ForkPoint, type OnbookEvent, withoutText } from "@onbook/schemas";
import type { ReviewProgress, RunSnapshot, StepsRecord } from "@onbook/store";
import type { CheckJob, RunState } from "./state.ts";

export type RunEvent =
  | { type: "received"; records: StepsRecord[] }
  | { type: "backlogFound" }
  | { type: "runRead"; snapshot: RunSnapshot; progress: ReviewProgress | null }
  | { type: "forkRead"; from: ForkPoint; bank: Bank | null }
  | { type: "slotGranted" }
  | { type: "slotRefused" }
  | { type: "reviewed"; review: Review; latencyMs: number }
  | { type: "digested"; result: Digested; latencyMs: number }
  | { type: "checked"; job: CheckJob; check: Check; latencyMs: number };

export type Effect =
  /** `covered` is null for a first load. The tables must hold `agent.steps` up to the offset `through`. */
  | { type: "readRun"; covered: number | null; through: number }
  | { type: "readFork"; from: ForkPoint; owner: string | null }
  | { type: "requestSlot"; backlog: boolean }
  | { type: "review"; view: View }
  | { type: "check"; job: CheckJob; view: View; proposal: Proposal; deadline: number | null }
  | ({ type: "digest"; plan: SectionPlan } & Pick<View, "run" | "spent">)
  | { type: "postpone"; cause: Reason; attempt: Pick<Review, "calls" | "costUsd"> }
  | { type: "shrinkLater" }
  | { type: "write"; events: OnbookEvent[] }
  | { type: "release"; offsets: number[] };

export interface Transition {
  state: RunState;
  effects: Effect[];
}

/** The time, and the pure parts of the memory agent. */
export interface Environment {
  now: number;
  agentFor(
    replaySettings: string | null,
  ): Pick<MemoryAgent, "plan" | "shrink" | "settingsFor" | "keepsDigest" | "checkRuleFor" | "hasLessonFor">;
}

/** Events that must be written together, and the state once they are. */
export interface Landing {
  events: OnbookEvent[];
  state: RunState;
}

/** A run may be forgotten while a model call is in flight. What the call cost is recorded, and none of its text. */
export function write({ state, events }: Landing): Transition {
  const kept = state.window.forgotten
    ? events.filter((event) => !("actor" in event)).map(withoutText)
    : events;
  return { state, effects: [{ type: "write", events: kept }] };
}
