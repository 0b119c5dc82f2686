import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { EventOf, EventType, OnbookEvent } from "@onbook/schemas";
import { afterAll } from "vitest";
import { BadFile } from "../faults.ts";
import { readRecorded } from "../read.ts";

export const folder = mkdtempSync(join(tmpdir(), "onbook-files-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export interface Reading {
  events: OnbookEvent[];
  notices: string[];
  fault: BadFile | null;
  all<T extends EventType>(type: T): EventOf<T>[];
}

/** Writes text or bytes as they are, and anything else as JSON. */
export function save(name: string, content: unknown): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

export async function read(content: unknown, name = "run"): Promise<Reading> {
  const events: OnbookEvent[] = [];
  const notices: string[] = [];
  let fault: BadFile | null = null;
  try {
    const options = { name, onNotice: (text: string) => notices.push(text) };
    for await (const { event } of readRecorded(save(name, content), options)) events.push(event);
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    fault = error;
  }
  const all = <T extends EventType>(type: T): EventOf<T>[] =>
    events.filter((event): event is EventOf<T> => event.type === type);
  return { events, notices, fault, all };
}

/** A file without times gets the time of reading. */
export function timeless({ events }: Reading): object[] {
  return events.map((event) => ({ ...event, at: 0 }));
}
