import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { OnbookEvent } from "@onbook/schemas";
import { BadFile, readRuns } from "@onbook/transcripts";
import fc from "fast-check";
import { zstdFrame } from "../../packages/log/src/testing/batches.ts";
import { DOCUMENTS, jsonLines, LOGS } from "../../packages/transcripts/src/files/testing/samples.ts";
import { byteChanges, changed, changes, damaged } from "./inputs.ts";
import { assertStorable } from "./storable.ts";

const FORMATS = [...Object.keys(DOCUMENTS), ...Object.keys(LOGS)];
/** What JavaScript says when our code, and not the file, is at fault. */
const OWN_FAULT =
  /Cannot read propert|is not a function|is not iterable|Cannot convert|Cannot destructure|Invalid (?:array|string) length/;

async function read(bytes: Buffer): Promise<{ events: OnbookEvent[]; fault: string }> {
  const folder = mkdtempSync(join(tmpdir(), "onbook-fuzz-"));
  const events: OnbookEvent[] = [];
  try {
    writeFileSync(join(folder, "run"), bytes);
    for await (const event of readRuns(join(folder, "run"))) events.push(event);
    return { events, fault: "" };
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    return { events, fault: error.message.replaceAll(folder, "") };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A file gives events that the log takes, or a fault that names it, and reads the same when it is compressed. */
export const files = fc.asyncProperty(
  fc.constantFrom(...FORMATS),
  changes,
  fc.option(byteChanges, { freq: 2 }),
  fc.boolean(),
  async (format, list, bytesList, isGzip) => {
    const json =
      format in DOCUMENTS
        ? JSON.stringify(changed(DOCUMENTS[format], list), null, 1)
        : jsonLines(changed(LOGS[format], list));
    const bytes = damaged(Buffer.from(json), bytesList ?? []);
    const { events, fault } = await read(bytes);
    assert.doesNotMatch(fault, OWN_FAULT);
    if (fault) assert.match(fault, /^\/run/);
    for (const event of events) assertStorable(event);
    const packed = await read(isGzip ? gzipSync(bytes) : zstdFrame(bytes, 17));
    // A file without times gets the time of reading.
    const timeless = (all: OnbookEvent[]) => all.map((event) => ({ ...event, at: 0 }));
    assert.deepEqual(timeless(packed.events), timeless(events));
  },
);
