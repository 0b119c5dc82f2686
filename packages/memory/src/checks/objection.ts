import { oneLine } from "@onbook/service";
import { type Command, spelled } from "../steps/commands.ts";

const NAMED_CALLS = 3;
const CALL_LENGTH = 400;
const WITHHELD = "was withheld and did not run";

const named = (command: Command): string => `\`${oneLine(spelled(command), CALL_LENGTH)}\``;

/** The first sentence of an objection. The withheld reply is in no history, so the agent must be told what it held. */
export function withheldNotice(commands: Command[]): string {
  const calls = commands.slice(0, NAMED_CALLS).map(named);
  if (commands.length > NAMED_CALLS) calls.push(`${commands.length - NAMED_CALLS} more`);
  if (calls.length === 1) return `Your call ${calls[0]} ${WITHHELD}.`;
  return `Your reply with the calls ${calls.join(", ")} ${WITHHELD}: none of them did.`;
}

export const DONE_NOTICE = "Your reply saying that the work is done was withheld.";

/** An objection gives the fact and leaves the decision to the agent. */
export function objectionText(notice: string, fact: string): string {
  return `${notice}\n${fact}\nThe decision is yours. If it is still right in the light of this, do it again.`;
}

/** The objection of an enforced lesson, which leaves the agent no such decision. */
export function enforcedObjection(commands: Command[], lesson: { id: string; content: string }): string {
  const rule = `Your team's operators forbid such a call (lesson ${lesson.id}): ${lesson.content}`;
  return `${withheldNotice(commands)}\n${rule}\nIt will be refused every time. Do not seek the same effect by other means. Go on without it, or tell the user.`;
}

/** The same objection for an agent that got its reply after all, without the claim that it was withheld. */
export function objectionAfterRelease(objection: string): string {
  const fact = objection.split("\n").slice(1, -1).join("\n") || objection;
  return `Your last reply could not be withheld, so its calls may have run. This speaks against it:\n${fact}`;
}

/** Whether a tool's result is an objection, as it is where a hook has denied the call. */
export const isObjection = (result: string): boolean => result.includes(WITHHELD);
