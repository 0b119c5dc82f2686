import { z } from "zod";

export const count = z.number();
export const time = z.date();
export const text = z.string();
export const usd = z.number().nullable().describe("US dollars; null where the price is unknown");
export const next = text.nullable().describe("The cursor of the next page; null on the last");
export const labels = z.record(text, text);
export const mode = z.enum(["on", "shadow", "off"]);
export const verdict = z.enum(["reminded", "silent", "suppressed", "skipped", "failed"]);
export const verdictCounts = {
  reminded: count,
  silent: count,
  suppressed: count,
  skipped: count,
  failed: count,
};
export const offsets = z.array(count).describe("The end of each partition of agent.steps, for /api/progress");
