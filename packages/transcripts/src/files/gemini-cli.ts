import { z } from "zod";
import { type Fields, listOf, stringOf } from "../api/json.ts";
import { instant, name, type RecordFormat, type RecordReader } from "./format.ts";
import { Message, recordMessage, textOf } from "./gemini-cli-messages.ts";
import { type Output, Recording } from "./recording.ts";

// The format is that of `chatRecordingService` in @google/gemini-cli-core 0.61.

const Header = z.object({
  sessionId: name,
  kind: name,
  startTime: instant,
  messages: z.array(Message).default([]),
});

function isHeader(record: Fields): boolean {
  const hasOwnMessages = listOf(record.messages).some(
    ({ type, role }) => !role && (type === "gemini" || type === "user"),
  );
  return "sessionId" in record && !("type" in record) && ("projectHash" in record || hasOwnMessages);
}

/** Gemini CLI's sessions: one document, or a header and then a line for each new or changed message. */
export const geminiCli: RecordFormat = {
  matches: isHeader,
  continues: (record) =>
    "$set" in record ||
    "$rewindTo" in record ||
    ("id" in record && "type" in record && !("sessionId" in record)),
  open(output) {
    let session: Session | null = null;
    return {
      read(record): void {
        if (!isHeader(record)) session?.read(record);
        else {
          const header = Header.parse(record);
          session?.end();
          session = new Session(output, header);
        }
      },
      end: () => session?.end(),
    };
  },
};

interface Entry {
  message: Message;
  previous: Entry | undefined;
  /** The first message of the path that it is on, if the user has rewound past it. */
  abandonedAt: Entry | null;
  isSummary: boolean;
}

/** A later line may change any message or take it back, so a session is kept until its end. */
class Session implements RecordReader {
  readonly #main: Recording;
  /** Every message by its id, in the order in which they first appeared. */
  readonly #entries = new Map<string, Entry>();
  /** The messages that have not been rewound. */
  readonly #path: Entry[] = [];

  constructor(output: Output, { sessionId, kind, startTime, messages }: z.infer<typeof Header>) {
    // A sub-agent's file is in a folder that is named after its parent's session.
    const parentRunId = kind === "subagent" && output.folder !== "chats" ? output.folder : null;
    const labels = { agent: "gemini-cli" };
    this.#main = new Recording(output, {
      id: sessionId,
      name: "gemini-cli",
      parentRunId,
      labels,
      at: startTime,
    });
    for (const said of messages) this.#add(said);
  }

  read(record: Fields): void {
    if ("$rewindTo" in record) this.#rewindTo(stringOf(record.$rewindTo));
    else if (!("$set" in record)) this.#add(Message.parse(record));
    else this.#replaceHistory(z.object({ $set: Header }).parse(record).$set.messages);
  }

  end(): void {
    const forks = new Map<Entry, Recording>();
    const runOf = (entry?: Entry): Recording =>
      (entry?.abandonedAt && forks.get(entry.abandonedAt)) ?? this.#main;
    const answered = new Set<string>();
    for (const [id, entry] of this.#entries) {
      if (entry.abandonedAt === entry) forks.set(entry, runOf(entry.previous).fork(id));
      recordMessage(runOf(entry), entry.message, entry.isSummary, answered);
    }
    for (const run of [this.#main, ...forks.values()]) run.end();
  }

  #add(said: Message, isSummary = false): void {
    const id = said.id ?? `message ${this.#entries.size}`;
    const known = this.#entries.get(id);
    if (known) known.message = said;
    else {
      const entry = { message: said, previous: this.#path.at(-1), abandonedAt: null, isSummary };
      this.#entries.set(id, entry);
      this.#path.push(entry);
    }
  }

  #rewindTo(id: string): void {
    const target = this.#entries.get(id);
    if (!target || target.abandonedAt) return;
    for (const entry of this.#path.splice(this.#path.lastIndexOf(target))) entry.abandonedAt = target;
  }

  /** The program writes its whole history again when it shortens or compresses it. Of that, only a summary is new. */
  #replaceHistory(history: Message[]): void {
    const isFirst = this.#entries.size === 0;
    for (const said of history) {
      if (isFirst) this.#add(said);
      else if (!this.#entries.has(said.id ?? "") && textOf(said.content).includes("<state_snapshot>"))
        this.#add(said, true);
    }
  }
}
