import type { ObservationPart, ToolCall, Usage } from "@onbook/schemas";
import { message, toolResult } from "../observation.ts";
import type { Fields } from "./json.ts";

/** What the model said in one turn. */
export interface Action {
  text: string;
  reasoning: string | null;
  toolCalls: ToolCall[];
  /** The signature of its first thinking block. */
  signature: string | null;
  /** The provider's id for its last item, which a client may send back in place of the item. */
  itemId: string | null;
  /** Calls that the provider ran itself and that are not among `toolCalls`, because clients may not send them back. */
  hostedCalls?: ToolCall[];
  /** The results of all calls that the provider ran itself. They are part of the next step's observation. */
  hostedResults?: ObservationPart[];
  /** Whether clients add, drop or change the ids of its calls when they send it back. */
  idsMayChange?: boolean;
}

/** One step of a message list. The last has no action when the list ends in an observation. */
export interface Exchange {
  observation: ObservationPart[];
  action: Action | null;
  /** The index after the last message of the observation. */
  end: number;
}

export interface Conversation {
  /** The system messages that open the list. */
  policy: string | null;
  exchanges: Exchange[];
}

export interface Reply extends Action {
  id: string | null;
  model: string | null;
  usage: Usage | null;
  stopReason: string | null;
  error: string | null;
}

/** Builds, from the events of a stream, the body that the same reply would have had without streaming. */
export interface Assembler {
  /** Returns true for the event after which a client may take the reply as complete. */
  add(event: Fields): boolean;
  body(): Fields;
}

/** How one API writes messages and replies. */
export interface Dialect {
  readMessage(message: Fields): ObservationPart[] | Action;
  readReply(body: Fields): Reply;
  assembler(): Assembler;
}

export const NO_ACTION: Action = { text: "", reasoning: null, toolCalls: [], signature: null, itemId: null };

/** One turn from its pieces: blocks, items, or assistant messages in a row. */
export function joinActions(pieces: readonly Partial<Action>[]): Action {
  const joined: Action = { ...NO_ACTION, toolCalls: [] };
  for (const { text, reasoning, toolCalls = [], signature, itemId, idsMayChange } of pieces) {
    if (text) joined.text = joined.text ? `${joined.text}\n${text}` : text;
    if (reasoning) joined.reasoning = joined.reasoning ? `${joined.reasoning}\n${reasoning}` : reasoning;
    for (const call of toolCalls) joined.toolCalls.push(call);
    joined.signature ||= signature || null;
    joined.itemId = itemId || joined.itemId;
    if (idsMayChange) joined.idsMayChange = true;
  }
  if (!pieces.some((piece) => piece.hostedCalls || piece.hostedResults)) return joined;
  const hostedCalls = pieces.flatMap((piece) => piece.hostedCalls ?? []);
  const hostedResults = pieces.flatMap((piece) => piece.hostedResults ?? []);
  if (hostedCalls.length > 0) joined.hostedCalls = hostedCalls;
  if (hostedResults.length > 0) joined.hostedResults = hostedResults;
  return joined;
}

/** Groups a message list into steps. */
export function readConversation(dialect: Dialect, messages: readonly Fields[]): Conversation {
  const policy: string[] = [];
  const steps: { observation: ObservationPart[]; pieces: Action[]; end: number }[] = [];
  for (const [index, raw] of messages.entries()) {
    const read = dialect.readMessage(raw);
    if (steps.length === 0 && Array.isArray(read) && (raw.role === "system" || raw.role === "developer")) {
      for (const part of read) policy.push(part.text);
      continue;
    }
    let step = steps.at(-1);
    if (!step || (Array.isArray(read) && step.pieces.length > 0)) {
      step = { observation: [], pieces: [], end: index };
      steps.push(step);
    }
    if (Array.isArray(read)) {
      for (const part of read) step.observation.push(part);
      step.end = index + 1;
    } else step.pieces.push(read);
  }
  return {
    policy: policy.join("\n\n") || null,
    exchanges: steps.map(({ observation, pieces, end }) => ({
      observation,
      action: pieces.length > 0 ? joinActions(pieces) : null,
      end,
    })),
  };
}

/** What the user asked for: their words in the first step that has any. */
export function taskOf(exchanges: readonly Exchange[]): string {
  const isUsers = (part: ObservationPart): boolean => part.speaker === "user";
  const first = exchanges.find(({ observation }) => observation.some(isUsers));
  return (first?.observation.filter(isUsers) ?? []).map((part) => part.text).join("\n\n");
}

const NOTICE =
  /^\s*(?:<(system-reminder|environment_context|user_instructions|turn_aborted|onbook-memory)>|# AGENTS\.md instructions)/;
const TERMINAL_OUTPUT =
  /^\s*(?:New Terminal Output:|Current [Tt]erminal (?:Screen|state):|Observation:|OBSERVATION:|<returncode>|Exit code:? -?\d|\{\s*"returncode")/;

/** Text in the user's role. Harnesses put their notices there too, and agents without tool calls their output. */
export function userParts(text: string): ObservationPart[] {
  const parts: ObservationPart[] = [];
  let rest = text;
  for (let notice = NOTICE.exec(rest); notice; notice = NOTICE.exec(rest)) {
    const closing = `</${notice[1] ?? "INSTRUCTIONS"}>`;
    const end = rest.indexOf(closing);
    if (end < 0) break;
    parts.push(message("system", rest.slice(0, end + closing.length).trim()));
    rest = rest.slice(end + closing.length).trimStart();
  }
  for (const piece of splitAtErrors(rest)) {
    const isOutput = TERMINAL_OUTPUT.test(piece) || RETRY_ADVICE.test(piece.slice(-200));
    parts.push(isOutput ? toolResult(piece, null) : message("user", piece));
  }
  return parts;
}

const RETRY_ADVICE = /\nNow let's retry: take care not to repeat previous errors!.{0,120}\n?$/;

/** smolagents joins messages of one role, so the errors of calls that failed may follow the task or a result. */
function splitAtErrors(text: string): string[] {
  if (!RETRY_ADVICE.test(text.slice(-200))) return text ? [text] : [];
  return text.split(/(?<=completely different approach\.\n)\n?/).flatMap((piece) => {
    const error = piece.lastIndexOf("\nError:\n");
    const line = piece.lastIndexOf("\n", error - 1) + 1;
    const start = piece.startsWith("Call id: ", line) ? line : error + 1;
    return [piece.slice(0, start), piece.slice(start)].filter((part) => part.trim() !== "");
  });
}
