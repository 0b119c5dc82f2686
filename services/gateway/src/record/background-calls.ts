import { LRUCache } from "lru-cache";
import type { Adapter } from "../adapters/adapter.ts";
import type { ReplyCheck } from "../check/reply-check.ts";
import type { ReplyReader } from "../relay/reply-reader.ts";
import type { Route } from "../route/route.ts";
import { MB } from "../settings.ts";

/** A call that the provider has accepted, and whose output the agent will fetch. */
export interface BackgroundCall {
  adapter: Adapter;
  /** The size of its request, which it holds on to. */
  bytes: number;
  check: ReplyCheck;
  record(reader: ReplyReader): Promise<unknown>;
}

const KEPT_MS = 6 * 3_600_000;
const KEPT_BYTES = 128 * MB;
/** About what a call's parsed form takes at least. */
const LEAST_BYTES = 8192;

export function isUnfinished(stopReason: string | null): boolean {
  return stopReason === "queued" || stopReason === "in_progress";
}

/** Keeps background calls until a fetch brings their output, which is then their step's action. */
export class BackgroundCalls {
  readonly #waiting = new LRUCache<string, BackgroundCall>({
    ttl: KEPT_MS,
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes + LEAST_BYTES,
  });

  add(route: Route, owner: string | null, replyId: string, call: BackgroundCall): void {
    this.#waiting.set(keyOf(route, owner, replyId), call);
  }

  /** The call that this request fetches the reply to. Its `record` does nothing until that reply has ended. */
  fetchedBy(route: Route, owners: (string | null)[]): BackgroundCall | null {
    const replyId = route.fetchesReplyId;
    const key =
      replyId && owners.map((owner) => keyOf(route, owner, replyId)).find((it) => this.#waiting.has(it));
    const call = key && this.#waiting.get(key);
    if (!call) return null;
    const record = async (reader: ReplyReader): Promise<void> => {
      const { id, stopReason } = reader.reply(null);
      const hasEnded = call.check.isRefused || (id && stopReason && !isUnfinished(stopReason));
      if (hasEnded && this.#waiting.delete(key)) await call.record(reader);
    };
    return { ...call, record };
  }
}

function keyOf({ upstream }: Route, owner: string | null, replyId: string): string {
  return `${owner} ${upstream.flag} ${replyId}`;
}
