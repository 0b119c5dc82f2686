import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Check } from "@onbook/memory";
import { agentWith } from "../../memory/drive.ts";
import { printTable } from "../speed/report.ts";
import { digest, type Half, type LabelledRun } from "./labelled.ts";
import { completion } from "./playback.ts";
import { type Case, casesIn, NEVER } from "./proposals.ts";

export interface ModelTrial {
  halves: Half[];
  /** For each half. Half of them are wrong writes. */
  cases: number;
  /** A folder of prompts and replies, or the settings of a served model. */
  model:
    | { folder: string; withoutCall: boolean; readers: number }
    | { memoryModel: string; memoryUrl: string | undefined };
}

const LABELS = ["wrong", "right"] as const;
const PROPOSAL = /<proposal>\n[\s\S]*\n<\/proposal>/;

/** A reply with several writes is wrong if one of them is. */
function labelOf({ step: { labels } }: Case): string | undefined {
  return labels.includes("refused") ? "refused" : labels.includes("wrong") ? "wrong" : labels[0];
}

/** The same cases on every machine. A run gives a second one only when every run has given its first. */
function sample(cases: Case[], label: string, count: number): Case[] {
  const order = ({ of, step }: Case): string => digest(`${of.run.id} ${step.number}`);
  const shuffled = cases
    .filter((one) => labelOf(one) === label)
    .sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const rankInRun = (one: Case): number => shuffled.filter(({ of }) => of === one.of).indexOf(one);
  return shuffled.toSorted((a, b) => rankInRun(a) - rankInRun(b)).slice(0, count);
}

/**
 * A subfolder for each case, so that a reader who answers a whole subfolder never sees a later step of a run, and sees
 * as few runs of one task as can be. A run with more cases than there are readers adds subfolders.
 */
function dealOut(cases: Case[], readers: number): Map<Case, string> {
  if (readers === 1) return new Map(cases.map((one) => [one, ""]));
  const hands: Case[][] = Array.from({ length: readers }, () => []);
  for (const one of cases.toSorted((a, b) => (a.of.run.id < b.of.run.id ? -1 : 1))) {
    const sameTask = (hand: Case[]): number => hand.filter(({ of }) => of.taskKey === one.of.taskKey).length;
    const [hand] = hands
      .filter((other) => other.every(({ of }) => of !== one.of))
      .sort((a, b) => sameTask(a) - sameTask(b) || a.length - b.length);
    if (hand) hand.push(one);
    else hands.push([one]);
  }
  return new Map(hands.flatMap((hand, index) => hand.map((one) => [one, `reader-${index + 1}`])));
}

/** A memory model that is a folder: it writes NAME.prompt.txt, and answers with NAME.reply.txt if that exists. */
async function serveFolder(
  folder: () => string,
  withoutCall: boolean,
): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    const whole = messages.map(({ content }) => content).join("\n\n");
    const prompt = withoutCall ? whole.replace(PROPOSAL, "<proposal>\n(not shown)\n</proposal>") : whole;
    // The name follows from the text, so a reply to an older prompt is never read.
    const path = join(folder(), digest(prompt).slice(0, 12));
    mkdirSync(folder(), { recursive: true });
    writeFileSync(`${path}.prompt.txt`, prompt);
    response.setHeader("content-type", "application/json");
    if (!existsSync(`${path}.reply.txt`)) return void response.writeHead(400).end('{"error":"no reply yet"}');
    response.end(completion({ role: "assistant", content: readFileSync(`${path}.reply.txt`, "utf8") }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close(),
  };
}

/** Puts cases before a memory model, through the prompt, the reply reader and the guards of a coach. */
async function checkCases(cases: Case[], model: ModelTrial["model"]): Promise<Map<Case, Check>> {
  const subfolders = "folder" in model ? dealOut(cases, model.readers) : undefined;
  let subfolder = "";
  const server =
    "folder" in model && (await serveFolder(() => join(model.folder, subfolder), model.withoutCall));
  const served = server ? { memoryModel: "openai:folder", memoryUrl: server.url } : model;
  const agent = agentWith({ contextTokens: 200_000, ...served }, { env: server ? {} : process.env });
  const checks = new Map<Case, Check>();
  for (const one of cases) {
    subfolder = subfolders?.get(one) ?? "";
    checks.set(one, await agent.check({ ...one.view, backlog: true }, one.proposal, NEVER));
  }
  if (server) server.close();
  return checks;
}

async function casesOf(runs: LabelledRun[], half: Half, count: number): Promise<Case[]> {
  const all = (await Promise.all(runs.filter((run) => run.half === half).map(casesIn))).flat();
  return LABELS.flatMap((label) => sample(all, label, count / LABELS.length));
}

export async function measureModel(runs: LabelledRun[], { halves, cases, model }: ModelTrial): Promise<void> {
  const chosen = (await Promise.all(halves.map((half) => casesOf(runs, half, cases)))).flat();
  const checks = await checkCases(chosen, model);
  const rows = halves.flatMap((half) =>
    LABELS.map((label) => {
      const own = chosen.filter((one) => one.of.half === half && labelOf(one) === label);
      const count = (...outcomes: string[]): number =>
        own.filter((one) => outcomes.includes(checks.get(one)?.outcome ?? "")).length;
      return {
        ...{ half, writes: label, cases: own.length, objected: count("objected") },
        share: `${((100 * count("objected")) / own.length).toFixed(1)}%`,
        ...{
          silent: count("silent"),
          suppressed: count("suppressed"),
          "no verdict": count("failed", "skipped"),
        },
      };
    }),
  );
  printTable(rows);
  if ("folder" in model && rows.some((row) => row["no verdict"] > 0))
    console.log("\nAnswer each NAME.prompt.txt with a NAME.reply.txt beside it, and run this again.");
}
