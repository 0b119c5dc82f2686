import type {
  CheckAnswered,
  ReminderDelivered,
  ReminderExpired,
  Verdict,
  VerdictIssued,
} from "@onbook/schemas";
import type { StoredRun } from "@onbook/store";
import { LRUCache } from "lru-cache";
import { frame } from "./frame.ts";

export interface Reminder {
  reviewId: string;
  /** Framed, as it is inserted. */
  text: string;
}

/** Every check's id starts with this, and so does the `reviewId` of its objection. */
export const OBJECTION_PREFIX = "proposal-";
export const isObjection = (reviewId: string): boolean => reviewId.startsWith(OBJECTION_PREFIX);

export interface Pending extends Reminder {
  /** The last step that its review covered. */
  stepId: string;
  /** The step that this gateway last claimed it for. */
  claimedFor: string | null;
}

/** What is known of one run's verdicts. */
export interface RunVerdicts {
  judged: string[];
  /** Whether a wait ran out, with no verdict for this run since. */
  overdue: boolean;
  /** The verdict on the last of them, if this gateway heard it. */
  verdict: Verdict | null;
  pending: Pending | null;
  /** The last reminder that went out, which a retry of its step gets again. */
  delivered: (Reminder & { stepId: string }) | null;
  /** The last objection that went into a proxied call, which a retry of its step gets again. */
  objection: (Reminder & { stepId: string }) | null;
  /** An objection to a reply that could not be redone. It waits for the run's next call. */
  deferred: Reminder | null;
  /** Reminders that are settled. The two topics are not ordered with each other, so this may come first. */
  settled: string[];
  listeners: Set<() => void>;
}

const MAX_RUNS = 200_000;
const REMEMBERED = 16;

/** The latest verdicts of every active run in the fleet, because any gateway may get a run's next call. */
export class Inbox {
  /** How many verdicts have come, which shows whether a coach is alive. */
  received = 0;
  readonly #byRun: LRUCache<string, Map<string | null, RunVerdicts>>;
  readonly #superseded: (runId: string, verdicts: RunVerdicts) => void;

  constructor(keptFor: number, superseded: (runId: string, verdicts: RunVerdicts) => void) {
    this.#superseded = superseded;
    this.#byRun = new LRUCache({
      maxSize: MAX_RUNS,
      sizeCalculation: () => 1,
      ttl: keptFor,
      updateAgeOnGet: true,
    });
  }

  /** Verdicts are kept by owner too, so a caller who names another's run finds nothing. */
  of(runId: string, owner: string | null): RunVerdicts {
    const byOwner = this.#byRun.get(runId) ?? new Map<string | null, RunVerdicts>();
    let verdicts = byOwner.get(owner);
    if (!verdicts) {
      verdicts = {
        judged: [],
        overdue: false,
        verdict: null,
        pending: null,
        delivered: null,
        objection: null,
        deferred: null,
        settled: [],
        listeners: new Set(),
      };
      this.#byRun.set(runId, byOwner.set(owner, verdicts));
    }
    return verdicts;
  }

  /** Whom the run's verdicts were for. */
  ownersOf(runId: string): (string | null)[] {
    return [...(this.#byRun.peek(runId) ?? [])].flatMap(([owner, verdicts]) =>
      verdicts.judged.length > 0 ? [owner] : [],
    );
  }

  receive(event: VerdictIssued | CheckAnswered | ReminderDelivered | ReminderExpired): void {
    if (event.type === "VerdictIssued" || event.type === "CheckAnswered") {
      const verdicts = this.of(event.runId, event.owner);
      this.received++;
      verdicts.overdue = false;
      if (event.type === "VerdictIssued") this.#addVerdict(verdicts, event);
      for (const listener of verdicts.listeners) listener();
      return;
    }
    for (const verdicts of this.#byRun.get(event.runId)?.values() ?? []) {
      if (event.objection) {
        if (verdicts.deferred?.reviewId === event.reviewId) verdicts.deferred = null;
        if (event.type === "ReminderDelivered" && event.historyHash) verdicts.objection = event;
        continue;
      }
      const isKnown = verdicts.pending?.reviewId === event.reviewId;
      if (isKnown && event.type === "ReminderDelivered") {
        verdicts.delivered = { reviewId: event.reviewId, text: event.text, stepId: event.stepId };
      }
      if (isKnown) verdicts.pending = null;
      verdicts.settled = [...verdicts.settled, event.reviewId].slice(-REMEMBERED);
    }
  }

  /** Catches up on a run whose verdicts came before this gateway was listening. */
  restore(runId: string, { owner, judgedStepId, reminder }: StoredRun): void {
    const verdicts = this.of(runId, owner);
    if (judgedStepId) verdicts.judged.unshift(judgedStepId);
    if (!reminder || verdicts.pending || verdicts.settled.length > 0) return;
    const { reviewId, stepId, deliveredStepId } = reminder;
    const text = frame(reminder.text);
    if (deliveredStepId) verdicts.delivered = { reviewId, text, stepId: deliveredStepId };
    else verdicts.pending = { reviewId, text, stepId, claimedFor: null };
  }

  #addVerdict(verdicts: RunVerdicts, { runId, reviewId, stepIds, verdict, reminder }: VerdictIssued): void {
    verdicts.judged = [...verdicts.judged, ...stepIds].slice(-REMEMBERED);
    verdicts.verdict = verdict;
    const isNew = !verdicts.settled.includes(reviewId) && verdicts.pending?.reviewId !== reviewId;
    if (verdict === "reminded" && reminder && isNew) {
      if (verdicts.pending) this.#superseded(runId, verdicts);
      verdicts.pending = { reviewId, text: frame(reminder), stepId: stepIds.at(-1) ?? "", claimedFor: null };
    }
  }

  sweep(): void {
    this.#byRun.purgeStale();
  }
}
