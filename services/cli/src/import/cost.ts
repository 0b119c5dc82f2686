import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Estimate, estimate, type MemorySettings, type RunInfo, type Step } from "@onbook/memory";
import { OnbookError } from "@onbook/service";
import type { ConsoleClient } from "../console-client.ts";
import { counted, dollars } from "../output.ts";
import type { Outline } from "./outline.ts";
import { type Plan, placedEvents } from "./remainder.ts";
import type { Survey } from "./survey.ts";

/** An estimate builds every prompt, so past this many new steps it goes by the first ones. */
const SAMPLE_STEPS = 2000;
/** A coach that has only just started has not reported yet. */
const TRIES_FOR_A_COACH = 10;

export interface Coaching {
  running: boolean;
  /** Null if every review is free. */
  pricing: MemorySettings | null;
}

export async function findCoach(client: ConsoleClient): Promise<Coaching> {
  for (let tries = 1; ; tries += 1) {
    const coaching = await client.get<Coaching>("/api/import/pricing");
    if (coaching.running || tries === TRIES_FOR_A_COACH) return coaching;
    await sleep(500);
  }
}

/** What the reviews of `fresh` new steps would cost, as a sentence, or null if they are free. */
export async function describeCost(
  { running, pricing }: Coaching,
  surveys: Survey[],
  plan: Plan,
  fresh: number,
): Promise<string | null> {
  if (fresh === 0) return null;
  if (!running) return "No coach is running, so what the reviews will cost is unknown.";
  if (pricing === null) return null;
  const total: Estimate = { reviews: 0, tokens: 0, usd: 0 };
  let sampled = 0;
  for (const { run, steps } of await sample(surveys, plan)) {
    const { reviews, tokens, usd } = estimate(pricing, {}, run, steps);
    total.reviews += reviews;
    total.tokens += tokens;
    total.usd = reviews === 0 ? total.usd : usd === null || total.usd === null ? null : total.usd + usd;
    sampled += steps.length;
  }
  if (total.usd === 0 && sampled >= fresh) return null;
  const scale = fresh / Math.max(1, sampled);
  const work = `about ${counted(Math.ceil(total.reviews * scale), "review")} and ${counted(Math.ceil(total.tokens * scale), "token")}`;
  const price =
    total.usd === null ? "at an unknown price (see --prices)" : `or ${dollars(total.usd * scale)}`;
  return `Reviewing the new steps with ${pricing.memoryModel} takes ${work}, ${price}.`;
}

async function sample(surveys: Survey[], plan: Plan): Promise<Iterable<{ run: RunInfo; steps: Step[] }>> {
  const runs = new Map<Outline, { run: RunInfo; steps: Step[]; observed: number }>();
  let count = 0;
  for (const survey of surveys) {
    for await (const { event, outline, placement } of placedEvents(survey, plan)) {
      if (event.type === "RunStarted" && outline.marks.length > placement.known && !runs.has(outline)) {
        runs.set(outline, { run: { ...event, id: event.runId }, steps: [], observed: placement.copied });
      }
      const found = runs.get(outline);
      const last = found?.steps.at(-1);
      if (event.type === "StepActed" && last) last.action = event;
      if (event.type !== "StepObserved" || !found || ++found.observed <= placement.known) continue;
      if (++count > SAMPLE_STEPS) return runs.values();
      found.steps.push({ ...event, number: found.observed - placement.copied, action: null });
    }
  }
  return runs.values();
}

/** Throws unless the user agrees. */
export async function confirm(cost: string): Promise<void> {
  if (!process.stdin.isTTY || process.stdin.readableEnded) {
    throw new OnbookError(`${cost} Nothing was done; pass --yes to go ahead.`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(`${cost} Go ahead? [y/N] `).catch(() => ""), closed]);
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new OnbookError("Nothing was done.");
}
