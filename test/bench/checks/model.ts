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
import { type Case, casesIn, NEVER } from "./proposals.ts";

export interface ModelTrial {
  halves: Half[];
  /** For each half. Half of them are wrong writes. */
  cases: number;
  /** A folder of prompts and replies, or the settings of a served model. */
  model: { folder: string; withoutCall: boolean } | { memoryModel: string; memoryUrl: string | undefined };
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

/** A memory model that is a folder: it writes NAME.prompt.txt, and answers with NAME.reply.txt if that exists. */
async function serveFolder(folder: string, withoutCall: boolean): Promise<{ url: string; close(): void }> {
  mkdirSync(folder, { recursive: true });
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    const whole = messages.map(({ content }) => content).join("\n\n");
    const prompt = withoutCall ? whole.replace(PROPOSAL, "<proposal>\n(not shown)\n</proposal>") : whole;
    // The name follows from the text, so a reply to an older prompt is never read.
    const path = join(folder, digest(prompt).slice(0, 12));
    writeFileSync(`${path}.prompt.txt`, prompt);
    response.setHeader("content-type", "application/json");
    if (!existsSync(`${path}.reply.txt`)) return void response.writeHead(400).end('{"error":"no reply yet"}');
    const message = { role: "assistant", content: readFileSync(`${path}.reply.txt`, "utf8") };
    response.end(JSON.stringify({ id: path, choices: [{ message, finish_reason: "stop" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close(),
  };
}

/** Puts wrong and right writes before a memory model, through the prompt, the reader and the guards of a coach. */
export async function measureModel(runs: LabelledRun[], { halves, cases, model }: ModelTrial): Promise<void> {
  const folder = "folder" in model ? await serveFolder(model.folder, model.withoutCall) : undefined;
  const served = folder ? { memoryModel: "openai:folder", memoryUrl: folder.url } : model;
  const agent = agentWith({ contextTokens: 200_000, ...served }, { env: folder ? {} : process.env });
  const rows: Record<string, string | number>[] = [];
  for (const half of halves) {
    const all = (await Promise.all(runs.filter((run) => run.half === half).map(casesIn))).flat();
    for (const label of LABELS) {
      const checks: Check[] = [];
      for (const { view, proposal } of sample(all, label, cases / LABELS.length))
        checks.push(await agent.check({ ...view, backlog: true }, proposal, NEVER));
      const count = (...outcomes: string[]): number =>
        checks.filter((one) => outcomes.includes(one.outcome)).length;
      rows.push({
        ...{ half, writes: label, cases: checks.length, objected: count("objected") },
        share: `${((100 * count("objected")) / checks.length).toFixed(1)}%`,
        ...{
          silent: count("silent"),
          suppressed: count("suppressed"),
          "no verdict": count("failed", "skipped"),
        },
      });
    }
  }
  folder?.close();
  printTable(rows);
  if (folder && rows.some((row) => row["no verdict"] !== 0))
    console.log("\nAnswer each NAME.prompt.txt in the folder with a NAME.reply.txt, and run this again.");
}
