import {
  type Decoder,
  FLEET,
  LESSONS_TOPIC,
  type OnbookEvent,
  schemaIdOf,
  withoutCopies,
  withoutLessonText,
  withoutText,
} from "@onbook/schemas";
import { sleep } from "@onbook/service";
import type { Eraser, Erasure } from "../log.ts";
import type { Outgoing, RecordCodec } from "../records.ts";
import type { LogFile } from "./file.ts";
import type { GroupCommitter } from "./writer.ts";

const CHECKPOINT_ATTEMPTS = 50;

/**
 * Takes runs' text out of the embedded log. An erasure is noted in the transaction that appends its event, and stays
 * pending until `finish`, so that a process which is killed in between does it again.
 */
export class EmbeddedEraser implements Eraser {
  readonly #file: LogFile;
  readonly #writer: GroupCommitter;
  readonly #codec: RecordCodec;
  readonly #decoderOf: (id: number) => Decoder | null;

  constructor(
    file: LogFile,
    writer: GroupCommitter,
    codec: RecordCodec,
    decoderOf: (id: number) => Decoder | null,
  ) {
    this.#file = file;
    this.#writer = writer;
    this.#codec = codec;
    this.#decoderOf = decoderOf;
  }

  /** Call it in the transaction that appends the event. */
  note(event: OnbookEvent): void {
    // The mode switches have this key, and belong to no run.
    if (event.runId === FLEET) return;
    if (event.type === "CopiesForgotten") this.#file.addErasure(event.runId, "copies", event.at);
    if (event.type === "RunForgotten")
      this.#file.addErasure(event.runId, event.expired ? "expired" : "forgotten", event.at);
    if (event.type === "LessonRetired" && event.reason === "withdrawn") {
      // At once, because a proposal that comes later may make the lesson anew, and must keep its text.
      this.#file.rewrite(event.lessonId, (value) => this.#erased(value, "lesson"), "lesson");
      this.#file.addLessonErasure(event.lessonId, event.at);
    }
  }

  /** A writer may not have heard of an erasure yet, so what it appends afterwards is erased on the way in. */
  append(record: Outgoing): number {
    const kinds = this.#erasuresFor(record);
    const value = kinds.reduce((bytes, kind) => this.#redact(bytes, kind) ?? bytes, record.value);
    return this.#file.append({ ...record, value });
  }

  pending(): Erasure[] {
    return this.#file.pendingErasures();
  }

  async erase(erasures: readonly Erasure[]): Promise<void> {
    const file = this.#file;
    // A few runs to a transaction, so that the gateway's writes get their turns.
    for (let start = 0; start < erasures.length; start += 20) {
      await this.#writer.write(() => {
        for (const { runId, kind } of erasures.slice(start, start + 20))
          if (kind !== "lesson") file.rewrite(runId, (value) => this.#erased(value, kind));
      });
    }
  }

  async compact(): Promise<void> {
    this.#file.vacuum();
    for (let attempt = 1; !this.#file.emptyWriteAheadLog(); attempt++) {
      if (attempt === CHECKPOINT_ATTEMPTS)
        throw new Error("another process keeps a transaction open on log.db");
      await sleep(100, new AbortController().signal);
    }
  }

  finish(erasures: readonly Erasure[]): Promise<void> {
    return this.#writer.write(() => {
      for (const erasure of erasures) this.#file.finishErasure(erasure);
    });
  }

  dropExpired(before: number): Promise<void> {
    return this.#writer.write(() => this.#file.dropExpired(before));
  }

  #erasuresFor({ topic, key, value }: Outgoing): Erasure["kind"][] {
    const kinds = this.#file.erasuresOf(key);
    if (topic !== LESSONS_TOPIC) return kinds.filter((kind) => kind !== "lesson");
    const event = kinds.includes("lesson") ? this.#decode(value) : null;
    const isForgotten = (runId: string): boolean =>
      this.#file.erasuresOf(Buffer.from(runId)).includes("forgotten");
    const isRepeat =
      event?.type === "LessonProposed" && event.evidence.some(({ runId }) => isForgotten(runId));
    return isRepeat ? ["lesson"] : [];
  }

  /** Null deletes the record. */
  #erased(value: Buffer | null, kind: Erasure["kind"]): Buffer | null {
    if (kind === "expired") return this.#decode(value)?.type === "RunForgotten" ? value : null;
    // Nothing can be told of the bytes in a record that cannot be read.
    return this.#redact(value, kind) ?? (kind === "forgotten" ? null : value);
  }

  #redact(value: Buffer | null, kind: Erasure["kind"]): Buffer | null {
    const event = this.#decode(value);
    if (!event) return null;
    const redacted = redactedFor(kind, event);
    return redacted === event ? value : (this.#codec.encode([redacted])[0]?.value ?? null);
  }

  #decode(value: Buffer | null): OnbookEvent | null {
    const id = value && schemaIdOf(value);
    const decoded = value && id !== null ? this.#decoderOf(id)?.(value) : null;
    return decoded && "event" in decoded ? decoded.event : null;
  }
}

function redactedFor(kind: Erasure["kind"], event: OnbookEvent): OnbookEvent {
  if (kind === "lesson") return event.type === "LessonProposed" ? withoutLessonText(event) : event;
  return kind === "copies" ? withoutCopies(event) : withoutText(event);
}
