import { cut, messageOf, oneLine } from "@onbook/service";
import type { Review, View } from "./agent.ts";
import { type Bank, type Entry, entriesOf, evolve } from "./bank.ts";
import type { Decision, Finding } from "./finding.ts";
import { reminderFlaw } from "./guards.ts";
import { citedSteps } from "./look-up/cites.ts";
import type { Method } from "./method.ts";
import { passageOf } from "./prompt/steps.ts";
import { fused, matching, ranked } from "./search.ts";
import { turnsOf } from "./steps/turn.ts";
import { lastStep } from "./steps/window.ts";

const RETRIEVED = 10;
/** Keeps a verdict inside one log record, whatever the arm and the preset. */
const LONGEST_REMINDER = 100_000;

type Nearest = (entries: Entry[], query: string) => Promise<Entry[]>;
type Outcome = Pick<Review, "verdict" | "reason" | "reasonCode" | "reminder" | "cites">;

/** The text of the last `count` steps. */
function queryOf(method: Method, view: View, count: number): string {
  const pieces = turnsOf(view.steps, lastStep(view) - count + 1).flatMap(
    (turn) => passageOf(method, view.run, turn).pieces,
  );
  return pieces.map((piece) => cut(piece.text, 10_000)).join("\n") || view.run.task;
}

function handOver(entries: Pick<Entry, "id" | "content">[]): Decision {
  if (entries.length === 0) return { verdict: "silent" };
  const reminder = entries.map((entry) => `- ${entry.content}`).join("\n");
  return { verdict: "reminded", reminder, cites: entries.map((entry) => entry.id) };
}

/** What the arm gives the agent, with a note if it had to make do. */
async function offer(
  method: Method,
  view: View,
  bank: Bank,
  decision: Decision,
  nearest: Nearest | undefined,
): Promise<[Decision, note?: string]> {
  const entries = entriesOf(bank);
  // The arms that hand entries over unchosen do the same with lessons.
  const lessons = view.lessons ?? [];
  if (method.arm === "full-bank") return [handOver([...entries, ...lessons])];
  if (method.arm === "always" && decision.verdict === "silent" && entries.length > 0) {
    const [best] = ranked(entries, queryOf(method, view, method.window)) as [Entry];
    const reminder = cut(best.content, method.reminderLimit);
    return [
      { verdict: "reminded", reminder, cites: [best.id] },
      "no reminder was written, so the best entry went",
    ];
  }
  if (method.arm !== "retrieval") return [decision];
  const query = queryOf(method, view, method.window);
  const byWords = handOver([...ranked(entries, query).slice(0, RETRIEVED), ...lessons]);
  if (!nearest || entries.length === 0) return [byWords];
  try {
    const byMeaning = await nearest(entries, queryOf(method, view, 1));
    return [handOver([...fused(matching(entries, query), byMeaning).slice(0, RETRIEVED), ...lessons])];
  } catch (error) {
    return [byWords, `ranked by BM25 alone, as embedding failed: ${oneLine(messageOf(error), 200)}`];
  }
}

/** The verdict on a finding, once the arm and the guards have had their say. */
export async function conclude(
  method: Method,
  view: View,
  finding: Finding,
  nearest: Nearest | undefined,
): Promise<Outcome> {
  const nothing = { reason: null, reasonCode: null, reminder: null, cites: [] };
  if ("reason" in finding.decision) return { ...nothing, ...finding.decision };
  const bank = finding.edits.reduce(evolve, view.bank);
  const [decision, note = null] = await offer(method, view, bank, finding.decision, nearest);
  if (decision.verdict !== "reminded") return { ...nothing, ...decision };

  const live = [...entriesOf(bank), ...(view.lessons ?? [])].map(({ id }) => id);
  const { lookUps = [] } = finding;
  const named = live.filter((id) => decision.cites.includes(id) || decision.reminder.includes(`[${id}]`));
  const others = decision.cites.filter((id) => !live.includes(id));
  const cites = [...named, ...citedSteps(lookUps, others)];
  const reminder = cut(decision.reminder, LONGEST_REMINDER);
  const reason = reminderFlaw(method, { ...view, lookUps }, bank, reminder, cites);
  return {
    verdict: reason ? "suppressed" : "reminded",
    reason: reason ?? note,
    reasonCode: null,
    reminder,
    cites,
  };
}
