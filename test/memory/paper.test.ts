import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { playBack, startMemoryModel } from "../support/memory-model.ts";
import { runs } from "../support/runs.ts";
import { agentWith, type Driven, drive, runsIn } from "./drive.ts";

const folders = runs
  ? readdirSync(join(runs, "paper")).map((name) => join(runs as string, "paper", name))
  : [];

async function replay(settingsFor: (file: string) => Promise<object>): Promise<Driven["reviews"]> {
  const all = [];
  for (const folder of folders) {
    const file = join(folder, "reviews.json");
    const [recorded] = await runsIn(join(folder, "coached.atif.json"));
    if (!recorded) throw new Error(`${folder} holds no run`);
    const { bank, reviews } = await drive(agentWith(await settingsFor(file)), recorded);
    const published = JSON.parse(readFileSync(file, "utf8"));
    expect(bank).toMatchObject(published.final_bank);
    expect(reviews.slice(0, published.reviews.length).map((review) => review.reminder)).toEqual(
      published.reviews.map((review: { reminder: string | null }) => review.reminder),
    );
    all.push(...reviews);
  }
  return all;
}

const count = (reviews: Driven["reviews"], verdict: string): number =>
  reviews.filter((review) => review.verdict === verdict).length;

describe.skipIf(!runs)("the five published runs", () => {
  test("end with the published banks when their reviews are played back", async () => {
    const reviews = await replay(async (file) => ({ memoryModel: `recorded:${file}` }));
    expect(["reminded", "silent", "skipped"].map((verdict) => count(reviews, verdict))).toEqual([52, 28, 10]);
  });

  test.each(["anthropic", "openai"])("and when a server returns those replies to %s:", async (provider) => {
    const reviews = await replay(async (file) => {
      const model = await startMemoryModel(playBack(file));
      onTestFinished(model.close);
      return {
        memoryModel: `${provider}:m`,
        memoryUrl: model.url,
        preset: "paper",
        tokensPerMinute: 1e9,
        contextTokens: 200_000,
      };
    });
    expect([count(reviews, "reminded"), count(reviews, "failed")]).toEqual([52, 0]);
  });
});
