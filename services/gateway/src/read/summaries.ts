import type { Call } from "./call.ts";

/** How Claude Code and Codex ask, at the end of the history that is to be summarised. */
const CODING_AGENTS =
  /create a detailed summary of (?:the|this) (?:RECENT portion of the )?conversation|CONTEXT CHECKPOINT COMPACTION/;
/** How LangChain, CrewAI and Google's ADK ask, with the history written out in the message. */
const FRAMEWORKS =
  /^<role>\nContext Extraction Assistant|^Analyze the following conversation and create a structured summary|^The following is a conversation history between a user and an AI agent/;
const ANY_WORDING =
  /\b(?:summar[iy]|condense|compact)[^.\n]{0,60}\b(?:conversation|history|messages|transcript)\b/i;
const CALL_ID = /\b(?:call|toolu|tooluse)_[\w-]{16,100}/g;
const READ_LENGTH = 2000;
const MOST_QUOTED = 50;

function lastMessageOf({ last }: Call): string {
  return last.observation.findLast((part) => part.speaker === "user")?.text ?? "";
}

/** The ids of the last tool calls that a call with no history of its own quotes, the newest first. */
export function callIdsQuotedIn(call: Call): string[] {
  if (call.hasTools || call.replies.length > 0) return [];
  return (lastMessageOf(call).match(CALL_ID) ?? []).slice(-MOST_QUOTED).reverse();
}

/** Whether a client is having a history summarised, to go on from the summary. */
export function asksForSummary(call: Call): boolean {
  const message = lastMessageOf(call);
  const opening = message.slice(0, READ_LENGTH);
  if (CODING_AGENTS.test(opening) && call.messages.length > 1) return true;
  if (call.hasTools) return false;
  if (FRAMEWORKS.test(opening)) return true;
  // A person may ask a chat model for a summary too. An agent that has put its tools aside to ask is compacting.
  if (!ANY_WORDING.test(opening) && !ANY_WORDING.test(message.slice(-READ_LENGTH))) return false;
  return call.quotedCallIds.length > 0 || call.replies.some(({ action }) => action.toolCalls.length > 0);
}
