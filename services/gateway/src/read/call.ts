import type { IncomingHttpHeaders } from "node:http";
import { type Action, readConversation } from "@onbook/transcripts";
import type { Adapter, CallKind, ModelRequest } from "../adapters/adapter.ts";
import type { Core } from "../core/core.ts";
import { HttpError } from "../http-error.ts";
import type { BodyLease } from "../load/body-memory.ts";
import { LARGE_BODY_BYTES } from "../load/workers.ts";
import type { Route } from "../route/route.ts";
import { decodeBody } from "./body.ts";
import { type Caller, readCaller, usable } from "./caller.ts";
import { type HashedStep, replyIdKey } from "./history.ts";
import { fromOutline } from "./outline.ts";
import { type ParsedRequest, parseRequest, seederOf } from "./parse.ts";
import { Prefixes } from "./prefixes.ts";
import { asksForSummary, callIdsQuotedIn } from "./summaries.ts";

/** A model call that was understood. */
export interface Call extends Omit<Caller, "kind">, ModelRequest {
  adapter: Adapter;
  kind: CallKind;
  /** Whether the path or a header gave the kind, so that it is no guess. */
  isDeclared: boolean;
  steps: HashedStep[];
  opening: ParsedRequest["opening"];
  last: HashedStep;
  /** The steps of its history that have a reply, oldest first. */
  replies: (HashedStep & { key: string; action: Action })[];
  /** The lookup key of the stored reply that it continues. */
  continues: string | null;
  /** Whether the provider keeps the history, so that the request holds only what is new. */
  isDelta: boolean;
  /** The tool calls that its message quotes, if it has no history: a history written out to be summarised has them. */
  quotedCallIds: string[];
}

const ASKS_FOR_SUGGESTION = /^\[SUGGESTION MODE/;
const PREFIX_KEPT_MS = 10 * 60_000;

/** The read stage: turns a request's bytes into a call. */
export class CallReader {
  readonly #core: Core;
  readonly #prefixes: Prefixes;

  constructor(core: Core) {
    this.#core = core;
    this.#prefixes = new Prefixes(Math.min(core.settings.idleTime, PREFIX_KEPT_MS));
    core.every(30_000, () => this.#prefixes.sweep());
  }

  /**
   * Null for a request that is only relayed. Throws an `HttpError` for one that the gateway refuses.
   * `decoded` is the body as an earlier reading has decompressed it.
   */
  async read(
    route: Route,
    headers: IncomingHttpHeaders,
    body: Buffer,
    owner: string | null,
    lease: BodyLease,
    decoded?: Buffer,
  ): Promise<Call | null> {
    if (!route.adapter || headers["x-onbook-internal"] === "memory") return null;
    const caller = readCaller(headers, owner, route.keys);
    try {
      const { settings, workers, teams } = this.#core;
      const { adapter } = route;
      const [path = ""] = route.url.split("?", 1);
      const bytes =
        decoded ?? (await decodeBody(body, headers["content-encoding"], settings.maxBodyMb, lease));
      let parsed: ParsedRequest;
      if (bytes.length > LARGE_BODY_BYTES) {
        const [job, known] = [
          { caller: lease.caller, size: bytes.length },
          [...teams.secrets, ...caller.keys],
        ];
        parsed = fromOutline(adapter, bytes, await workers.run(job, "outline", bytes, path, owner, known));
      } else {
        const lookup = this.#prefixes.find(`${adapter.name} ${owner}`, bytes);
        parsed = parseRequest(adapter, bytes, seederOf(adapter, path, owner), lookup);
      }
      return this.#describe(route, adapter, caller, headers, bytes, parsed);
    } catch (error) {
      // A 503 is a lack of room to read the request, and relaying it needs none.
      if (error instanceof HttpError && error.status !== 503) throw error;
      this.#core.unreadable.add("request", caller.labels);
      return null;
    }
  }

  #describe(
    route: Route,
    adapter: Adapter,
    caller: Caller,
    headers: IncomingHttpHeaders,
    bytes: Buffer,
    parsed: ParsedRequest,
  ): Call {
    const { owner } = caller;
    const [path = ""] = route.url.split("?", 1);
    const last = parsed.steps.at(-1);
    if (!last) throw new Error("The request has no history.");

    const info = adapter.describe(parsed.body, path);
    const declared = route.kind ?? caller.kind;
    // On Node 20, a literal that starts with a spread takes a microsecond or more for each property that it then adds.
    const call: Call = {
      adapter,
      ...caller,
      ...parsed,
      ...info,
      headers,
      bytes,
      runId: caller.runId ?? usable(info.conversationId ?? ""),
      kind: declared ?? "turn",
      isDeclared: declared !== null,
      last,
      replies: parsed.steps.filter((step): step is Call["replies"][number] => step.key !== null),
      continues: info.previousReplyId ? replyIdKey(owner, info.previousReplyId) : null,
      isDelta: Boolean(info.previousReplyId || info.conversationId),
      quotedCallIds: [],
    };
    call.quotedCallIds = callIdsQuotedIn(call);
    if (!declared) call.kind = guessKind(call);
    return call;
  }
}

export function policyOf({ adapter, instructions, messages, steps }: Call): string | null {
  const { policy } = readConversation(adapter.dialect, messages.slice(0, steps[0]?.end));
  return [instructions, policy].filter(Boolean).join("\n\n") || null;
}

function guessKind(call: Call): CallKind {
  const { last, isCompaction, isClaudeCode, hasTools } = call;
  const asked = last.observation.findLast((part) => part.speaker === "user")?.text.slice(0, 2000) ?? "";
  if (isCompaction || asksForSummary(call)) return "compaction";
  // Claude Code's turns always offer tools. Its titles, classifiers and quota checks do not.
  return (isClaudeCode && !hasTools) || ASKS_FOR_SUGGESTION.test(asked) ? "side" : "turn";
}
