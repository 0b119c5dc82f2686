import {
  findLedgerEntries,
  findOpenClaims,
  findRepliesOfRun,
  type LedgerEntry,
  type Sql,
} from "@onbook/store";
import type { Tables } from "../core/tables.ts";
import type { Call } from "./call.ts";
import { type Link, markOf, sealOf, stepIdOf } from "./history.ts";

/** What is known of one reply in a history. */
interface Known {
  /** The step that it answered, if it was given in this run. */
  stepId: string | null;
  entries: LedgerEntry[];
}

export interface PutBack extends LedgerEntry {
  link: Link;
}

const KEY_LENGTH = 32;

/** What the proxy knows of one run's histories. It asks the ledger only about replies that it has not met. */
export class Thread {
  /** The run's newest answered step. */
  last: { stepId: string; depth: number; at: number } | null = null;
  /** The handles of the reply to that step, if this gateway relayed it. */
  tip: string[] = [];
  /** Whether a call went out while the ledger could not be read, so that its thinking may be bound to a gap. */
  blind = false;
  /** Whether it has asked for a summary since its last step. */
  compacting = false;
  usesTools = false;
  /** The step in flight, if any. */
  calling: string | null = null;
  /** For each step, one that followed it and was answered here. The table may not show it yet. */
  readonly successors = new Map<string | null, string>();
  private readonly known = new Map<string, Known>();
  /** Replies that had a claim and no entry when last looked up. Their gateway may be unable to write it yet. */
  private readonly doubted = new Set<string>();
  /** The few known replies that have had a reminder before them. */
  private readonly reminded = new Set<string>();
  /** The key of a reply that is known with all before it. A key hashes its whole history. */
  private learned: string | undefined;

  /** The step of this run that the reply with this handle answered. */
  stepOf(handle: string | null | undefined): string | null {
    return this.known.get(handle ?? "")?.stepId ?? null;
  }

  record(handles: readonly string[], stepId: string, entries: readonly LedgerEntry[]): void {
    for (const handle of handles) {
      const own = entries.filter((entry) => entry.replyHash.startsWith(handle));
      const earlier =
        this.known.get(handle)?.entries.filter((entry) => entry.replyHash.length > KEY_LENGTH) ?? [];
      this.set(handle, stepId, [...own, ...earlier]);
    }
  }

  /** Takes in a delivery of this run that the log reported. */
  note(stepId: string, entry: LedgerEntry): void {
    const key = entry.replyHash.slice(0, KEY_LENGTH);
    const entries = this.known.get(key)?.entries ?? [];
    if (entries.some(({ replyHash, runId }) => replyHash === entry.replyHash && runId === entry.runId))
      return;
    this.set(key, stepId, [...entries, entry]);
  }

  /** Looks up what it does not know of the call's history. False if the ledger could not be read. */
  async learn(tables: Tables, runId: string | null, call: Call): Promise<boolean> {
    const recent = call.replies.slice(call.replies.findLastIndex(({ key }) => key === this.learned) + 1);
    const keys = recent.map(({ key }) => key).filter((key) => !this.known.has(key) || this.doubted.has(key));
    const newest = call.replies.at(-1);
    if (keys.length === 0) this.learned = newest?.key;
    const isContinued = call.continues ? this.known.has(call.continues) : call.replies.length > 0;
    if (keys.length === 0 && (isContinued || !runId)) return true;

    const handles = [
      ...keys,
      call.continues ?? [],
      (newest && markOf(call.owner, newest.action)) ?? [],
    ].flat();
    const answer = await tables.ask(async (sql: Sql) => {
      // Claims are read first: one that closes in between then has its entry.
      const claimed = runId && keys.length > 0 ? await findOpenClaims(sql, runId) : [];
      return Promise.all([
        claimed,
        keys.length > 0 ? findLedgerEntries(sql, keys) : [],
        runId ? findRepliesOfRun(sql, runId, handles) : [],
      ]);
    });
    if (!answer) return keys.length === 0;

    const [claimed, entries, replies] = answer.value;
    for (const key of keys) if (!this.known.has(key)) this.set(key, null, []);
    for (const entry of entries) {
      const key = entry.replyHash.slice(0, KEY_LENGTH);
      this.known.get(key)?.entries.push(entry);
      this.reminded.add(key);
    }
    const asked = new Set(keys);
    for (const { key, before } of call.replies.filter(({ key }) => asked.has(key))) {
      const isClaimed = runId && claimed.length > 0 && claimed.includes(stepIdOf(runId, before));
      if (isClaimed && this.known.get(key)?.entries.length === 0) this.doubted.add(key);
      else this.doubted.delete(key);
    }
    for (const { handle, stepId, depth, at, blind } of replies) {
      const known = this.known.get(handle);
      // A key that is in no history yet stays unknown, or its reminder would never be looked up.
      if (known) known.stepId = stepId;
      else if (handles.includes(handle)) this.set(handle, stepId, []);
      if (at > (this.last?.at ?? 0)) this.last = { stepId, depth, at };
      this.blind ||= blind;
    }
    return true;
  }

  /**
   * The reminders that stood in this history. A signature settles it. Without one, another run's reminder counts only
   * in what this run inherited: further on, the other run merely came the same way.
   */
  putBacks(runId: string | null, call: Call): PutBack[] {
    const links = call.replies.filter(({ key }) => this.reminded.has(key));
    const firstOwn = links.length > 0 ? call.replies.find(({ key }) => this.stepOf(key)) : undefined;
    return links.flatMap((link) => {
      const entries = this.known.get(link.key)?.entries ?? [];
      const isInherited = !firstOwn || link.end < firstOwn.end;
      const seal = sealOf(link.action);
      const entry = seal
        ? entries.find(({ replyHash }) => replyHash === link.key + seal)
        : (entries.find((entry) => entry.runId === runId) ?? (isInherited ? entries[0] : undefined));
      return entry ? [{ ...entry, link }] : [];
    });
  }

  private set(handle: string, stepId: string | null, entries: LedgerEntry[]): void {
    this.known.set(handle, { stepId, entries });
    if (entries.length > 0) this.reminded.add(handle);
  }
}
