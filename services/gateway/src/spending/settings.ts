import { amount, setting, splitLabel, wholeNumber } from "@onbook/service";
import type { Spenders } from "@onbook/store";
import { z } from "zod";

export interface DailyCap {
  /** As it was written: NAME or KEY=VALUE. */
  name: string;
  spenders: Spenders;
  usd: number;
}

/** Null unless the text is TEAM=USD or KEY=VALUE=USD. */
export function dailyCapOf(text: string): DailyCap | null {
  const at = text.lastIndexOf("=");
  const [name, figure] = [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  if (at < 0 || !name || !/^\d+(?:\.\d+)?$/.test(figure)) return null;
  if (!name.includes("=")) return { name, spenders: { team: name }, usd: Number(figure) };
  const [key, value] = splitLabel(name);
  return key && value ? { name, spenders: { key, value }, usd: Number(figure) } : null;
}

const dailyCap = z.string().refine((text) => dailyCapOf(text) !== null, "must be TEAM=USD or KEY=VALUE=USD");

export const capSettings = z.object({
  agentRunUsd: setting(amount.refine((usd) => usd > 0, "must be above 0").optional(), {
    value: "USD",
    help: "stop a run once it and its sub-agents have spent this much",
  }),
  agentRunSteps: setting(wholeNumber(1).optional(), {
    value: "N",
    help: "stop a run once it and its sub-agents have taken this many steps",
  }),
  agentDailyUsd: setting(z.array(dailyCap).prefault([]), {
    value: "WHO=USD",
    repeat: true,
    help: "most that the agents of a team (NAME=USD) or a label (KEY=VALUE=USD) spend in a UTC day",
  }),
});
