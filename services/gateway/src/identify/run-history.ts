import {
  findLedgerEntries,
  findNewestReplies,
  findOpenClaims,
  findRepliesOfRun,
  type LedgerEntry,
  type RelayedReply,
  type Sql,
} from "@onbook/store";
import type { Tables } from "../core/tables.ts";
import type { Call } from "../read/call.ts";
import { type HashedStep, stepIdOf } from "../read/history.ts";
import { isObjection } from "../remind/inbox.ts";
import { droppedKeyIn, newestKeysIn, resentKey } from "./lookup-keys.ts";
import { PolicyChanges } from "./policy.ts";
import { StepOrder } from "./step-order.ts";

/** What is known of one reply in a history. */
interface KnownReply {
  /** The step that it answered, if it was given in this run. */
  stepId: string | null;
  entries: LedgerEntry[];
}

export interface PutBack extends LedgerEntry {
  step: HashedStep;
}

const KEY_LENGTH = 32;

/** What the proxy knows of one run's histories. It asks the ledger only about replies that it has not met. */
export class RunHistory {
  /** The run's newest answered step. */
  last: { stepId: string; depth: number; at: number; policyHash: string | null } | null = null;
  /** The lookup keys of the reply to that step, if this gateway relayed it. */
  newestKeys: string[] = [];
  /** Whether a call went out while the ledger could not be read, so that its thinking was signed without a reminder. */
  sentWithoutLedger = false;
  usesTools = false;
  readonly order = new StepOrder(this);
  readonly policy = new PolicyChanges();
  /** The step in flight, if any. */
  stepInFlight: string | null = null;
  /** For each step, one that followed it and was answered here. The table may not show it yet. */
  readonly successors = new Map<string | null, string>();
  readonly #known = new Map<string, KnownReply>();
  /** Replies that had a claim and no entry when last looked up. Their gateway may be unable to write it yet. */
  readonly #awaitingEntry = new Set<string>();
  /** The few known replies that have had a reminder before them. */
  readonly #reminded = new Set<string>();
  /** The key of a reply that is known with all before it. A key hashes its whole history. */
  #loadedThrough: string | undefined;

  /** The step of this run that the reply with this lookup key answered. */
  stepOf(lookupKey: string | null | undefined): string | null {
    return this.#known.get(lookupKey ?? "")?.stepId ?? null;
  }

  addReply(lookupKeys: readonly string[], stepId: string, entries: readonly LedgerEntry[]): void {
    for (const lookupKey of lookupKeys) {
      const own = entries.filter((entry) => entry.replyHash.startsWith(lookupKey));
      const earlier =
        this.#known.get(lookupKey)?.entries.filter((entry) => entry.replyHash.length > KEY_LENGTH) ?? [];
      this.#set(lookupKey, stepId, [...own, ...earlier]);
    }
  }

  /** Takes in a delivery of this run that the log reported. */
  addDelivery(stepId: string, entry: LedgerEntry): void {
    const key = entry.replyHash.slice(0, KEY_LENGTH);
    const entries = this.#known.get(key)?.entries ?? [];
    if (
      entries.some(({ replyHash, reviewId }) => replyHash === entry.replyHash && reviewId === entry.reviewId)
    )
      return;
    this.#set(key, stepId, [...entries, entry]);
  }

  /** Looks up what it does not know of the call's history. False if the ledger could not be read. */
  async load(tables: Tables, runId: string | null, call: Call): Promise<boolean> {
    const recent = call.replies.slice(
      call.replies.findLastIndex(({ key }) => key === this.#loadedThrough) + 1,
    );
    const keys = recent
      .map(({ key }) => key)
      .filter((key) => !this.#known.has(key) || this.#awaitingEntry.has(key));
    const newest = call.replies.at(-1);
    if (keys.length === 0) this.#loadedThrough = newest?.key;
    const latest = droppedKeyIn(call) ?? call.continues;
    const isContinued = latest ? this.#known.has(latest) : call.replies.length > 0;
    if (keys.length === 0 && (isContinued || !runId)) return true;

    const lookupKeys = [...keys, call.continues ?? [], ...newestKeysIn(call)].flat();
    // A history that the provider used to keep had other keys, so its reminders are found by the replies alone.
    const resent = new Map(
      (call.isStored ? recent : []).flatMap(({ key, action }) => {
        const alias = !this.#known.has(key) && resentKey(call.owner, action);
        return alias ? [[alias, key] as const] : [];
      }),
    );
    const answer =
      runId && lookupKeys.length === 0
        ? await openingOf(tables, runId)
        : await tables.ask(async (sql: Sql) => {
            // Claims are read first: one that closes in between then has its entry.
            const claimed = runId && keys.length > 0 ? await findOpenClaims(sql, runId) : [];
            return Promise.all([
              claimed,
              keys.length > 0 ? findLedgerEntries(sql, [...keys, ...resent.keys()]) : [],
              runId ? findRepliesOfRun(sql, runId, lookupKeys) : [],
            ]);
          });
    if (!answer) return keys.length === 0;

    const [claimed, entries, replies] = answer.value;
    for (const key of keys) if (!this.#known.has(key)) this.#set(key, null, []);
    for (const entry of entries) {
      const stored = entry.replyHash.slice(0, KEY_LENGTH);
      const key = resent.get(stored) ?? stored;
      this.#known.get(key)?.entries.push({ ...entry, replyHash: key + entry.replyHash.slice(KEY_LENGTH) });
      this.#reminded.add(key);
    }
    const asked = new Set(keys);
    for (const { key, before } of call.replies.filter(({ key }) => asked.has(key))) {
      const isClaimed = runId && claimed.length > 0 && claimed.includes(stepIdOf(runId, before));
      if (isClaimed && this.#known.get(key)?.entries.length === 0) this.#awaitingEntry.add(key);
      else this.#awaitingEntry.delete(key);
    }
    for (const { lookupKey, stepId, depth, at, policyHash, sentWithoutLedger } of replies) {
      const known = this.#known.get(lookupKey);
      // A key that is in no history yet stays unknown, or its reminder would never be looked up.
      if (known) known.stepId = stepId;
      else if (lookupKeys.includes(lookupKey)) this.#set(lookupKey, stepId, []);
      if (at > (this.last?.at ?? 0)) this.last = { stepId, depth, at, policyHash };
      this.sentWithoutLedger ||= sentWithoutLedger;
    }
    return true;
  }

  /**
   * The reminders to put back in this history. A signed reply gets the one that was stored with its signature. An
   * unsigned reply gets this run's own. It gets another run's only in the part that this run forked from: after that
   * point, an equal history is a coincidence.
   */
  putBacks(runId: string | null, call: Call): PutBack[] {
    const steps = call.replies.filter(({ key }) => this.#reminded.has(key));
    const firstOwn = steps.length > 0 ? call.replies.find(({ key }) => this.stepOf(key)) : undefined;
    return steps.flatMap((step) => {
      const entries = this.#known.get(step.key)?.entries ?? [];
      const isInherited = !firstOwn || step.end < firstOwn.end;
      const owner =
        entries.some((entry) => entry.runId === runId) || !isInherited ? runId : entries[0]?.runId;
      const matching = entries.filter((entry) =>
        step.signed ? entry.replyHash === step.key + step.signed : entry.runId === owner,
      );
      // A step can have had a reminder, and then an objection.
      return [false, true].flatMap((objection) => {
        const entry = matching.find(({ reviewId }) => isObjection(reviewId) === objection);
        return entry ? [{ step, ...entry }] : [];
      });
    });
  }

  #set(lookupKey: string, stepId: string | null, entries: LedgerEntry[]): void {
    this.#known.set(lookupKey, { stepId, entries });
    if (entries.length > 0) this.#reminded.add(lookupKey);
  }
}

/** What the tables hold for a call with no history: no claim or entry can bear on it. */
async function openingOf(
  tables: Tables,
  runId: string,
): Promise<{ value: [string[], LedgerEntry[], RelayedReply[]] } | null> {
  const answer = await tables.askTogether(findNewestReplies, runId);
  return answer && { value: [[], [], answer.value.filter((reply) => reply.runId === runId)] };
}
