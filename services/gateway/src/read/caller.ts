import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders } from "node:http";
import { FLEET, isUsableId, MAX_ID_LENGTH } from "@onbook/schemas";
import { label, splitLabel } from "@onbook/service";
import { hashOf, traceparentIn } from "@onbook/transcripts";
import type { CallKind } from "../adapters/adapter.ts";
import { HttpError } from "../http-error.ts";

/** What a request's headers say about it. */
export interface Caller {
  owner: string | null;
  runId: string | null;
  parentRunId: string | null;
  taskKey: string | null;
  labels: Record<string, string>;
  kind: CallKind | null;
  isClaudeCode: boolean;
  traceparent: string | null;
  /** The provider's key, to be masked if the agent prints it. */
  keys: string[];
}

/** A shorter key is a placeholder such as "none", and masking that word would spoil the steps. */
const MIN_KEY_LENGTH = 16;
const KINDS: readonly CallKind[] = ["turn", "compaction", "side"];

/** Throws a 400 for a malformed header of Onbook's own. A client's headers are never at fault. */
export function readCaller(headers: IncomingHttpHeaders, owner: string | null, keys: string[] = []): Caller {
  const text = (name: string): string => headers[name]?.toString() ?? "";
  const own = (name: string): string | null => ownId(name, utf8(text(name)));

  const session = text("x-claude-code-session-id");
  const agent = text("x-claude-code-agent-id");
  const thread = text("thread-id");
  const parentThread = text("x-codex-parent-thread-id");
  const named = own("x-onbook-run");
  const root = named ?? (session || thread);
  const under = (child: string): string => (child ? `${root}:${child}` : root);

  let [runId, parentRunId] = [root, ""];
  if (root && agent) [runId, parentRunId] = [under(agent), under(text("x-claude-code-parent-agent-id"))];
  else if (parentThread) [runId, parentRunId] = named ? [under(thread), named] : [thread, parentThread];

  return {
    owner,
    runId: usable(runId),
    parentRunId: usable(parentRunId) ?? own("x-onbook-parent"),
    taskKey: parentRunId ? null : own("x-onbook-task-key"),
    labels: labelsIn(utf8(text("x-onbook-labels"))),
    kind: ownKind(text("x-onbook-call")) ?? clientKind(text),
    isClaudeCode: session !== "",
    traceparent: traceparentIn(text("traceparent")),
    keys: keys.filter((key) => key.length >= MIN_KEY_LENGTH),
  };
}

/** An id that a client chose, or a hash of it if the log would not take it. */
export function usable(id: string): string | null {
  if (!id) return null;
  return isUsableId(id) && id !== FLEET ? id : `run-${hashOf(id)}`;
}

/** Node reads header bytes as Latin-1, which is how `fetch` writes them. Most other clients write UTF-8. */
function utf8(value: string): string {
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

function ownId(header: string, id: string): string | null {
  if (id && usable(id) !== id) {
    const rule = `at most ${MAX_ID_LENGTH} characters, with no control character, and not "${FLEET}"`;
    throw new HttpError(400, `The ${header} header must be ${rule}.`);
  }
  return id || null;
}

function labelsIn(header: string): Record<string, string> {
  const pairs = header.split(",").flatMap((pair) => pair.trim() || []);
  if (!pairs.every((pair) => label.safeParse(pair).success && isUsableId(pair))) {
    const rule = `KEY=VALUE pairs between commas, each of at most ${MAX_ID_LENGTH} characters`;
    throw new HttpError(400, `The x-onbook-labels header must be ${rule}.`);
  }
  return Object.fromEntries(pairs.map((pair) => splitLabel(pair).map((side) => side.trim())));
}

function ownKind(header: string): CallKind | null {
  const kind = KINDS.find((known) => known === header) ?? null;
  if (header && !kind) throw new HttpError(400, "The x-onbook-call header must be turn, compaction or side.");
  return kind;
}

function clientKind(text: (name: string) => string): CallKind | null {
  const codex = /"request_kind"\s*:\s*"(\w+)"/.exec(text("x-codex-turn-metadata"))?.[1];
  const claude = text("x-claude-code-request-class");
  if (codex === "compaction" || claude === "compaction") return "compaction";
  if (claude === "auxiliary" || (codex && codex !== "turn")) return "side";
  return codex || claude ? "turn" : null;
}
