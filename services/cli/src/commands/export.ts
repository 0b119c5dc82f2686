import { createWriteStream } from "node:fs";
import { mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { label, messageOf, OnbookError, printable, setting } from "@onbook/service";
import { hashOf } from "@onbook/transcripts";
import type { Response } from "undici";
import { z } from "zod";
import { defineCommand } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { chatRequest, chatSettings, writeSplits } from "../export/chat.ts";
import { counted } from "../output.ts";

/** So many ids, at their longest, fit in a URL. */
const RUNS_A_REQUEST = 8;
const NOUNS = { atif: "run", events: "event", chat: "example" };

export const exportRuns = defineCommand({
  name: "export",
  summary: "write runs as ATIF, their events, or training data, as JSON Lines",
  operands: "[run...]",
  settings: consoleClientSettings.extend({
    format: setting(z.enum(["atif", "events", "chat"], "must be atif, events or chat").prefault("atif"), {
      value: "FORMAT",
      help: "atif: one run a line, with its reminders; events: one event a line; chat: training data",
    }),
    out: setting(z.string().min(1).optional(), {
      value: "PATH",
      help: "a file to write; for atif and chat a folder, with a file a run or a split, unless it ends in .json or .jsonl",
    }),
    label: setting(z.array(label).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "only runs with it",
    }),
    generation: setting(z.string().prefault("live"), {
      value: "NAME",
      help: "whose reviews atif and chat have",
    }),
    ...chatSettings.shape,
  }),
  async run(settings, runIds) {
    const { format, out, label, generation } = settings;
    const client = new ConsoleClient(settings);
    const lines = linesOf([...new Set(runIds)], (runs) =>
      format === "chat"
        ? client.send("POST", "/api/export/chat", {}, { runs, label, generation, ...chatRequest(settings) })
        : client.send("GET", "/api/export", { format, label, generation, run: runs }),
    );
    if (out === undefined) {
      await pipeline(lines, safeLines, process.stdout, { end: false });
      return 0;
    }
    const wrote = await write(lines, format, out).catch((error) => {
      throw error instanceof OnbookError
        ? error
        : new OnbookError(`Cannot write ${out} (${messageOf(error)}).`);
    });
    console.error(printable(wrote));
    return 0;
  },
});

/** Writes the lines, and says so. */
async function write(lines: AsyncIterable<string>, format: keyof typeof NOUNS, out: string): Promise<string> {
  const toFolder = format !== "events" && !/\.jsonl?$/.test(out);
  if (toFolder && format === "chat") return writeSplits(safeLines(lines), out);
  const count = await (toFolder ? writeFolder : writeLines)(lines, out);
  return `Wrote ${counted(count, NOUNS[format])} to ${out}.`;
}

async function* linesOf(
  runIds: string[],
  ask: (runs: string[]) => Promise<Response>,
): AsyncGenerator<string> {
  for (let start = 0; start === 0 || start < runIds.length; start += RUNS_A_REQUEST) {
    const { body } = await ask(runIds.slice(start, start + RUNS_A_REQUEST));
    try {
      yield* split(body?.pipeThrough(new TextDecoderStream()) ?? []);
    } catch (error) {
      throw new OnbookError(`The export broke off (${messageOf(error)}), and is incomplete. Try again.`);
    }
  }
}

/** `readline` would also split at U+2028, which JSON leaves bare. */
async function* split(chunks: AsyncIterable<string> | string[]): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** The escapes that make text safe on a terminal are JSON's own, so the values stay the same. */
async function* safeLines(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${printable(line)}\n`;
}

/** An export that fails leaves an earlier file as it was. */
async function writeLines(lines: AsyncIterable<string>, path: string): Promise<number> {
  const isPlain = (await stat(path).catch(() => null))?.isFile() ?? true;
  const draft = isPlain ? `${path}.${process.pid}.part` : path;
  let count = 0;
  async function* counting(): AsyncGenerator<string> {
    for await (const line of safeLines(lines)) {
      count += 1;
      yield line;
    }
  }
  try {
    await pipeline(counting, createWriteStream(draft));
    if (isPlain) await rename(draft, path);
  } finally {
    if (isPlain) await rm(draft, { force: true });
  }
  return count;
}

async function writeFolder(lines: AsyncIterable<string>, folder: string): Promise<number> {
  await mkdir(folder, { recursive: true });
  const taken = new Set<string>();
  for await (const line of lines) {
    const trajectory: { session_id: string } = JSON.parse(line);
    const id = trajectory.session_id;
    // Agents choose their run ids, and some file systems ignore case.
    const safe = id.replace(/^\W|[^\w.-]/g, "_");
    const name = safe === id && !taken.has(id.toLowerCase()) ? id : `${safe}-${hashOf(id).slice(0, 8)}`;
    taken.add(name.toLowerCase());
    await writeFile(join(folder, `${name}.json`), `${JSON.stringify(trajectory, null, 2)}\n`);
  }
  return taken.size;
}
