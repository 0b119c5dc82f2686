import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type OnbookEvent, parseEvent } from "@onbook/schemas";
import { messageOf, OnbookError } from "@onbook/service";
import { MB } from "../settings.ts";
import { type Slot, takeFreeSlot, visitFreeSlots } from "./slot.ts";

/** One file of JSON lines, which is also one batch for the log. */
interface Segment {
  path: string;
  bytes: number;
  count: number;
  /** The events themselves, while the log keeps up or the disk refuses them. */
  events: OnbookEvent[] | null;
  saved: boolean;
}

export interface SpoolListener {
  dropped(count: number, reason: "spool_full" | "disk", detail: string): void;
  unsaved(detail: string): void;
}

const SEGMENT_BYTES = MB;
const MAX_UNSAVED_BYTES = 32 * MB;
/** The disk counts as mended once it has room for a whole segment. */
const PROBE_BYTES = SEGMENT_BYTES;

/**
 * Events on their way to the log, in order. Each is in a file before `append` returns, so it outlives a killed
 * process. Nothing is synced, which would cost every call milliseconds, so a power cut can lose the newest.
 */
export class Spool {
  count = 0;
  bytes = 0;
  readonly #slot: Slot;
  readonly #segments: Segment[] = [];
  #open: { segment: Segment; file: number | null } | null = null;
  #unsavedBytes = 0;
  #serial = 0;
  #diskFault: string | null = null;
  readonly #root: string;
  readonly #maxBytes: number;
  readonly #listener: SpoolListener;

  constructor(root: string, maxBytes: number, listener: SpoolListener) {
    this.#root = root;
    this.#maxBytes = maxBytes;
    this.#listener = listener;
    try {
      this.#slot = takeFreeSlot(root);
      for (const name of segmentsIn(this.#slot.folder)) {
        this.#serial = Number.parseInt(name, 10);
        this.#enlist(join(this.#slot.folder, name));
      }
      this.adopt();
    } catch (error) {
      throw new OnbookError(`Cannot keep the spool in ${root} (${messageOf(error)}). Change --data.`);
    }
  }

  append(event: OnbookEvent): void {
    const line = Buffer.from(`${JSON.stringify(event)}\n`);
    if (this.bytes + line.length > this.#maxBytes) {
      this.#listener.dropped(1, "spool_full", "the spool is full; raise --max-spool-mb");
      return;
    }
    const segment = this.#write(line);
    if (!segment) return;
    segment.events?.push(event);
    segment.bytes += line.length;
    segment.count++;
    this.bytes += line.length;
    this.count++;
    if (segment.bytes >= SEGMENT_BYTES) this.#seal();
  }

  /** Why the disk refuses events, if it does. After a failure it tries a write, so that an idle gateway sees the end. */
  diskFault(): string | null {
    if (this.#diskFault === null) return null;
    const probe = join(this.#slot.folder, "probe");
    try {
      try {
        writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
      } finally {
        rmSync(probe, { force: true });
      }
      this.#diskFault = null;
    } catch (error) {
      this.#diskFault = messageOf(error);
    }
    return this.#diskFault;
  }

  /** The oldest batch, which stays until `shift`. Null when there is none. */
  peek(): OnbookEvent[] | null {
    const [segment] = this.#segments;
    if (!segment) return null;
    if (segment === this.#open?.segment) this.#seal();
    segment.events ??= this.#read(segment);
    return segment.events;
  }

  shift(): void {
    const segment = this.#segments.shift();
    if (!segment) return;
    this.bytes -= segment.bytes;
    this.count -= segment.count;
    if (segment.saved) rmSync(segment.path, { force: true });
    else this.#unsavedBytes -= segment.bytes;
  }

  /** Takes the events of some runs out of every segment. A segment stays even if empty, as it may be in flight. */
  remove(isUnwanted: (runId: string) => boolean): void {
    this.#seal();
    for (const segment of this.#segments) {
      const kept = (segment.events ?? linesOf(segment.path).flatMap(eventOn)).filter(
        ({ runId }) => !isUnwanted(runId),
      );
      if (kept.length === segment.count) continue;
      const lines = Buffer.from(kept.map((event) => `${JSON.stringify(event)}\n`).join(""));
      if (segment.saved) {
        const draft = join(this.#slot.folder, "draft");
        writeFileSync(draft, lines, { mode: 0o600 });
        renameSync(draft, segment.path);
      } else this.#unsavedBytes -= segment.bytes - lines.length;
      this.bytes -= segment.bytes - lines.length;
      this.count -= segment.count - kept.length;
      Object.assign(segment, { bytes: lines.length, count: kept.length, events: segment.events && kept });
    }
  }

  /** Takes over what gateways that are gone left in the same data folder. */
  adopt(): void {
    visitFreeSlots(this.#root, (folder) => {
      for (const name of segmentsIn(folder)) {
        this.#seal();
        const path = this.#nextPath();
        renameSync(join(folder, name), path);
        this.#enlist(path);
      }
    });
  }

  close(): void {
    this.#seal();
    const lost = this.#segments.reduce((sum, { saved, count }) => sum + (saved ? 0 : count), 0);
    if (lost > 0) this.#listener.dropped(lost, "disk", "the gateway stopped while its disk refused them");
    this.#slot.release();
  }

  /** The segment that took the line, or null if the line was dropped. */
  #write(line: Buffer): Segment | null {
    try {
      const { segment, file } = this.#open ?? this.#begin(true);
      if (file !== null) {
        appendFileSync(file, line);
        return segment;
      }
    } catch (error) {
      // Part of the line may be in the file. Nothing follows it there, and reading stops at the last line break.
      const failed = this.#open?.segment;
      this.#seal();
      // A full disk still gives out empty files, and there would be one for every event.
      if (failed?.count === 0) this.#discardNewest();
      this.#diskFault = messageOf(error);
      this.#listener.unsaved(`Cannot write to ${this.#slot.folder} (${messageOf(error)})`);
    }
    if (this.#unsavedBytes + line.length > MAX_UNSAVED_BYTES) {
      this.#seal();
      this.#listener.dropped(1, "disk", `${this.#slot.folder} cannot be written`);
      return null;
    }
    this.#unsavedBytes += line.length;
    return (this.#open ?? this.#begin(false)).segment;
  }

  #begin(saved: boolean): { segment: Segment; file: number | null } {
    const path = this.#nextPath();
    const file = saved ? openSync(path, "ax", 0o600) : null;
    const events = !saved || this.#segments.length < 2 ? [] : null;
    this.#open = { segment: { path, bytes: 0, count: 0, events, saved }, file };
    this.#segments.push(this.#open.segment);
    return this.#open;
  }

  #discardNewest(): void {
    const { path } = this.#segments.pop() as Segment;
    // A file that stays behind has no whole line, so it reads as empty.
    rm(path, { force: true }).catch(() => {});
  }

  #seal(): void {
    const file = this.#open?.file ?? null;
    this.#open = null;
    if (file !== null) closeSync(file);
  }

  #nextPath(): string {
    return join(this.#slot.folder, `${String(++this.#serial).padStart(15, "0")}.jsonl`);
  }

  #enlist(path: string): void {
    const content = readFileSync(path);
    let count = 0;
    for (let at = content.indexOf("\n"); at >= 0; at = content.indexOf("\n", at + 1)) count++;
    this.#segments.push({ path, bytes: content.length, count, events: null, saved: true });
    this.bytes += content.length;
    this.count += count;
  }

  #read({ path, count }: Segment): OnbookEvent[] {
    const events = linesOf(path).flatMap(eventOn);
    if (events.length < count) this.#listener.dropped(count - events.length, "disk", `${path} is damaged`);
    return events;
  }
}

function segmentsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^\d{15}\.jsonl$/.test(name))
    .sort();
}

function linesOf(path: string): string[] {
  try {
    return readFileSync(path, "utf8").split("\n").slice(0, -1);
  } catch (error) {
    if ((error as { code?: string }).code === "ENOENT") return [];
    throw error;
  }
}

function eventOn(line: string): OnbookEvent[] {
  try {
    const parsed = parseEvent(JSON.parse(line));
    return "event" in parsed ? [parsed.event] : [];
  } catch {
    return [];
  }
}
