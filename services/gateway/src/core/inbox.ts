import type { ReminderDelivered, ReminderExpired, Verdict, VerdictIssued } from "@onbook/schemas";
import type { Standing } from "@onbook/store";
import { LRUCache } from "lru-cache";
import { frame } from "./frame.ts";

export interface Reminder {
  reviewId: string;
  /** Framed, as it is inserted. */
  text: string;
}

export interface Pending extends Reminder {
  /** The last step that its review covered. */
  stepId: string;
  /** The step that this gateway last claimed it for. */
  claimedFor: string | null;
}

/** What is known of one run's verdicts. */
export interface Mail {
  judged: string[];
  /** Whether a wait ran out, with no verdict for this run since. */
  overdue: boolean;
  /** The verdict on the last of them, if this gateway heard it. */
  verdict: Verdict | null;
  pending: Pending | null;
  /** The last reminder that went out, which a retry of its step gets again. */
  delivered: (Reminder & { stepId: string }) | null;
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
  private readonly mail: LRUCache<string, Map<string | null, Mail>>;

  constructor(
    keptFor: number,
    private readonly superseded: (runId: string, mail: Mail) => void,
  ) {
    this.mail = new LRUCache({
      maxSize: MAX_RUNS,
      sizeCalculation: () => 1,
      ttl: keptFor,
      updateAgeOnGet: true,
    });
  }

  /** Mail is kept by owner too, so a caller who names another's run finds nothing in it. */
  of(runId: string, owner: string | null): Mail {
    const byOwner = this.mail.get(runId) ?? new Map<string | null, Mail>();
    let mail = byOwner.get(owner);
    if (!mail) {
      mail = {
        judged: [],
        overdue: false,
        verdict: null,
        pending: null,
        delivered: null,
        settled: [],
        listeners: new Set(),
      };
      this.mail.set(runId, byOwner.set(owner, mail));
    }
    return mail;
  }

  /** Whom the run's verdicts were for. */
  ownersOf(runId: string): (string | null)[] {
    return [...(this.mail.peek(runId) ?? [])].flatMap(([owner, mail]) =>
      mail.judged.length > 0 ? [owner] : [],
    );
  }

  receive(event: VerdictIssued | ReminderDelivered | ReminderExpired): void {
    if (event.type === "VerdictIssued") {
      this.received++;
      this.judge(event);
      return;
    }
    for (const mail of this.mail.get(event.runId)?.values() ?? []) {
      const isKnown = mail.pending?.reviewId === event.reviewId;
      if (isKnown && event.type === "ReminderDelivered") {
        mail.delivered = { reviewId: event.reviewId, text: event.text, stepId: event.stepId };
      }
      if (isKnown) mail.pending = null;
      mail.settled = [...mail.settled, event.reviewId].slice(-REMEMBERED);
    }
  }

  /** Catches up on a run whose verdicts came before this gateway was listening. */
  recall(runId: string, { owner, judgedStepId, reminder }: Standing): void {
    const mail = this.of(runId, owner);
    if (judgedStepId) mail.judged.unshift(judgedStepId);
    if (!reminder || mail.pending || mail.settled.length > 0) return;
    const { reviewId, stepId, deliveredStepId } = reminder;
    const text = frame(reminder.text);
    if (deliveredStepId) mail.delivered = { reviewId, text, stepId: deliveredStepId };
    else mail.pending = { reviewId, text, stepId, claimedFor: null };
  }

  private judge({ runId, owner, reviewId, stepIds, verdict, reminder }: VerdictIssued): void {
    const mail = this.of(runId, owner);
    mail.overdue = false;
    mail.judged = [...mail.judged, ...stepIds].slice(-REMEMBERED);
    mail.verdict = verdict;
    const isNew = !mail.settled.includes(reviewId) && mail.pending?.reviewId !== reviewId;
    if (verdict === "reminded" && reminder && isNew) {
      if (mail.pending) this.superseded(runId, mail);
      mail.pending = { reviewId, text: frame(reminder), stepId: stepIds.at(-1) ?? "", claimedFor: null };
    }
    for (const listener of mail.listeners) listener();
  }

  sweep(): void {
    this.mail.purgeStale();
  }
}
