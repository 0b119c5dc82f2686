import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { filesIn } from "@onbook/transcripts";

/** A file to import. It is read twice: once to check and count it, and once to publish it. */
export interface Source {
  path: string;
  /** What the user knows it as. */
  name: string;
  size: number;
  /** Whether it was found in a folder, where other kinds of file are to be expected. */
  found: boolean;
}

/** The folders in which Claude Code keeps the sub-agents of these sessions, where they are not being imported. */
export function subagentsLeftOut(sources: readonly Source[]): string[] {
  const folders = new Set(sources.map(({ path }) => dirname(resolve(path))));
  return sources
    .filter(({ path, found }) => !found && path.endsWith(".jsonl"))
    .map(({ path }) => join(path.slice(0, -".jsonl".length), "subagents"))
    .filter((folder) => !folders.has(resolve(folder)) && existsSync(folder));
}

/** The files that the arguments stand for. A pipe can be read only once, so it is copied into `scratch`. */
export async function sourcesOf(names: readonly string[], scratch: string): Promise<Source[]> {
  const sources: Source[] = [];
  const add = async (path: string, name: string, found: boolean): Promise<void> => {
    const size = (await stat(path).catch(() => null))?.size ?? 0;
    sources.push({ path, name, size, found });
  };
  for (const [index, name] of [...new Set(names)].entries()) {
    const isInput = name === "-" || name === "/dev/stdin";
    const entry = isInput ? null : await stat(name).catch(() => null);
    if (isInput || entry?.isFIFO()) {
      const copy = join(scratch, String(index));
      await pipeline(isInput ? process.stdin : createReadStream(name), createWriteStream(copy));
      await add(copy, isInput ? "standard input" : name, false);
    } else if (entry?.isDirectory()) {
      for await (const path of filesIn(name)) await add(path, path, true);
    } else await add(name, name, false);
  }
  return sources;
}
