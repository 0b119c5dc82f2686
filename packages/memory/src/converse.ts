import type { LookUp, ModelCall } from "@onbook/schemas";
import type { View } from "./agent.ts";
import { evolve } from "./bank.ts";
import { type Decision, type Finding, unread } from "./finding.ts";
import type { Found } from "./look-up/look-up.ts";
import { isLookUp, type LookUpRequest, MOST_LOOK_UPS, requestsIn } from "./look-up/request.ts";
import type { Method } from "./method.ts";
import type { Exchange } from "./models/call.ts";
import type { Call } from "./models/model.ts";
import { servesClaude } from "./models/providers.ts";
import { checkReplyForm } from "./prompt/check.ts";
import { type Prompt, promptFor, userText } from "./prompt/prompt.ts";
import { LOOK_UP } from "./prompt/tools.ts";
import type { Reason } from "./reasons.ts";
import { editsOf, editTypeOf } from "./reply/edits.ts";
import { isCopied, plainVerdict, unreadable, verdictIn } from "./reply/verdict.ts";
import { withoutThinking, writtenCalls } from "./reply/written.ts";

/** One call to the model. */
export type Ask = (prompt: Prompt) => Promise<Exchange>;

/** How a review looks things up. */
export interface Recall {
  /** Whether there is room for the further call that a look-up needs. */
  reserveCall(): boolean;
  lookUp(request: LookUpRequest): Promise<Found>;
}

type Heard = { text: string; calls: Call[] } | { failure: Reason };

const NO_EDITS = /<no_edits ?\/?>/;
const NO_ROOM_TO_LOOK_UP = `${LOOK_UP}: the review has no look-up, budget or time left`;
const NO_VERDICT = "the reply holds no verdict";

/** Whether text without a marker is taken at its word. Only the published method has no guard to fall back on. */
const isTrusted = (method: Method): boolean => servesClaude(method.provider) && method.preset === "paper";

async function hear(ask: Ask, prompt: Prompt, records: ModelCall[]): Promise<Heard> {
  const { reply, record, reasonCode } = await ask(prompt);
  records.push(record);
  if (!reply) return { failure: { reason: record.error ?? "no reply came", reasonCode } };
  if (!reply.whole) {
    const reason = `the reply was cut off (${reply.stopReason ?? "at its limit"})`;
    return { failure: { reason, reasonCode: "reply-cut-off" } };
  }
  const text = withoutThinking(reply.text);
  const written = reply.calls.length === 0 && prompt.tools.length > 0;
  return { text, calls: written ? writtenCalls(text, userText(prompt)) : reply.calls };
}

async function decide(method: Method, ask: Ask, prompt: Prompt, records: ModelCall[]): Promise<Decision> {
  const heard = await hear(ask, prompt, records);
  if ("failure" in heard) return { verdict: "failed", ...heard.failure };
  const verdict =
    verdictIn(heard.text, prompt.system.text) ?? (isTrusted(method) ? plainVerdict(heard.text) : null);
  return verdict ?? unreadable(NO_VERDICT);
}

/** A check makes no edits. A model that answers with tool calls alone is asked again, without the tools. */
async function checkByModel(method: Method, prompt: Prompt, ask: Ask): Promise<Finding> {
  const calls: ModelCall[] = [];
  const done = (decision: Decision): Finding => ({
    edits: [],
    rejectedEdits: [],
    decision,
    read: false,
    calls,
  });
  const heard = await hear(ask, prompt, calls);
  if ("failure" in heard) return unread("failed", heard.failure, calls);
  const instructions = [prompt.system.text, checkReplyForm(method)].join("\n");
  const verdict = verdictIn(heard.text, instructions);
  if (verdict || heard.calls.length === 0 || prompt.tools.length === 0)
    return done(verdict ?? unreadable(NO_VERDICT));
  const second = await checkByModel(method, { ...prompt, tools: [] }, ask);
  return { ...second, calls: [...calls, ...second.calls] };
}

/** Asks again after each reply that looks something up, and gives the last. Nothing else in the others takes effect. */
async function hearAfterLookUps(
  method: Method,
  view: View,
  first: Prompt,
  ask: Ask,
  recall: Recall,
  records: ModelCall[],
): Promise<{ heard: Heard; lookUps: LookUp[] }> {
  let lookUps: LookUp[] = [];
  for (let prompt = first; ; prompt = promptFor(method, { ...view, lookUps }, "review")) {
    const call = records.length;
    const heard = await hear(ask, prompt, records);
    if ("failure" in heard || first.phase !== "review") return { heard, lookUps };
    const requests = requestsIn(heard.calls).slice(0, MOST_LOOK_UPS - lookUps.length);
    if (requests.length === 0 || !recall.reserveCall()) return { heard, lookUps };
    const answered = requests.map(async (request) => ({
      call,
      ...request,
      ...(await recall.lookUp(request)),
    }));
    lookUps = [...lookUps, ...(await Promise.all(answered))];
  }
}

/** A review or a check by a model, from its first prompt on. */
export async function reviewByModel(
  method: Method,
  given: View,
  first: Prompt,
  ask: Ask,
  recall: Recall,
): Promise<Finding> {
  if (first.phase === "check") return checkByModel(method, first, ask);
  const calls: ModelCall[] = [];
  if (first.phase === "advise") {
    const decision = await decide(method, ask, first, calls);
    return { edits: [], rejectedEdits: [], decision, read: decision.verdict !== "failed", calls };
  }

  const { heard, lookUps } = await hearAfterLookUps(method, given, first, ask, recall, calls);
  if ("failure" in heard) return { ...unread("failed", heard.failure, calls), lookUps };
  const view = { ...given, lookUps };
  const refused = first.phase === "review" ? heard.calls.filter(isLookUp) : [];
  const changes = editsOf(
    method,
    view,
    heard.calls.filter((call) => !refused.includes(call)),
  );
  if (refused.length > 0) changes.rejectedEdits.push(NO_ROOM_TO_LOOK_UP);
  const usedTools = refused.length > 0 || heard.calls.some(editTypeOf);
  const understood =
    usedTools ||
    (heard.calls.length === 0 && servesClaude(method.provider)) ||
    (NO_EDITS.test(heard.text) && !isCopied(heard.text, NO_EDITS, first.system.text));
  const done = (decision: Decision): Finding => {
    const read = changes.edits.length > 0 || decision.verdict !== "failed";
    return { ...changes, decision, read, calls, lookUps };
  };

  if (method.arm === "full-bank" || method.arm === "retrieval") {
    return done(understood ? { verdict: "silent" } : unreadable("the reply holds no edits"));
  }
  if (first.phase === "review") {
    const verdict = verdictIn(heard.text, first.system.text);
    if (verdict) return done(verdict);
    // Many models write no text beside their tool calls. Those are asked again, as in the paper.
    if (!usedTools) return done(unreadable(NO_VERDICT));
  }
  const updated = { ...view, bank: changes.edits.reduce(evolve, view.bank) };
  return done(await decide(method, ask, promptFor(method, updated, "decide"), calls));
}
