import type { IncomingHttpHeaders } from "node:http";
import type { Assembler, Dialect, Exchange, Fields } from "@onbook/transcripts";
import type { Edit, Span } from "./splice.ts";

/** Everything that the gateway knows of one model API. Only the routing table imports an adapter. */
export interface Adapter {
  /** The `api` label in metrics. */
  name: string;
  /** Reads messages and replies. It lives in @onbook/transcripts, because log files hold the same shapes. */
  dialect: Dialect;
  /** The top-level field of a request that holds its history. */
  historyField: string;
  /** The history as a list of messages, for an API that also allows another form. */
  messagesOf?(history: unknown): Fields[];
  /** `path` is without its query. The history in `body` may be incomplete, except for its last messages. */
  describe(body: Fields, path: string): RequestInfo;

  /** Whether the provider accepts a reminder at the end of this request, which ends in an observation. */
  acceptsReminder?(request: ModelRequest): boolean;
  /** Whether a reminder may go before an unfinished reply that a client sends back, as Codex does after a broken stream. */
  acceptsReminderBeforeReply?: boolean;
  /** Whether a reminder placed `once` must still be put back in later requests. */
  putsBackOnce?(request: ModelRequest): boolean;
  /** The changes that add the reminders. With `dropThinking`, also those that let signatures mismatch. */
  rewrite(request: ModelRequest, inserts: readonly Insert[], dropThinking: boolean): RequestChanges;
  /** Whether the body of a 400 says that signed thinking does not match the history. */
  isSignatureError?(body: string): boolean;
  /** For servers that refuse a user's message after a tool's: how to tell such an error, and the form that they take. */
  strictOrder?: {
    isError(body: string): boolean;
    rewrite: Adapter["rewrite"];
  };

  /** The format of a streamed reply with this content type. Null for a reply that is one JSON document. */
  streamFormat(contentType: string): StreamFormat | null;

  /** The tools that a request offers, which a check shows to the memory agent. */
  toolsOf(body: Fields): DeclaredTool[];
  /** Whether a stream's event starts a tool call, or has text for a person, reasoning included. Null for neither. */
  contentOf(event: Fields): "tool_call" | "text" | null;
  /** The ids of the calls in a reply that the provider has run itself. Such a reply cannot be taken back. */
  providerCalls?(reply: Fields): string[];
  /** Whether a stream's event holds a tool call in a way that `contentOf` does not report. */
  hasCall?(event: Fields): boolean;
  /** Assembles the calls that a client may find in a stream, and that the dialect's assembler passes over. */
  streamedCalls?(): Assembler;
  /** The field of a reply, and of its events, that lists alternatives if the request asks for several. */
  choicesField?: string;
  /** The bytes that end a stream with an error. */
  streamError(error: StreamError): string | Uint8Array;
}

export interface StreamError {
  message: string;
  replyId: string | null;
  /** Whether a client that recovers from broken streams should call again. Otherwise it shows the error and stops. */
  invitesRetry: boolean;
}

/** A tool's fields as the request has them. `annotations` are MCP's. */
export interface DeclaredTool {
  name?: unknown;
  description?: unknown;
  parameters?: unknown;
  annotations?: unknown;
}

/** Only a turn is a step. The others get old reminders put back, and nothing more. */
export type CallKind = "turn" | "compaction" | "side";

/** What a request says beside its history. */
export interface RequestInfo {
  model: string | null;
  /** The system prompt, where the API keeps it outside the history. */
  instructions: string;
  hasTools: boolean;
  /** Whether the request asks the provider to compact the history. */
  isCompaction?: boolean;
  /** The provider's id of the stored reply that this request continues. */
  previousReplyId?: string;
  /** The provider's id of the stored conversation that this request and its reply are added to. */
  conversationId?: string;
  /** Whether the provider stores the reply, so that a later request may refer to it by its id. */
  isStored?: boolean;
  /** Whether the provider may answer at once with no output, which the agent then fetches by the reply's id. */
  isBackground?: boolean;
}

/** A list whose messages are parsed when they are first asked for. */
export interface Messages {
  length: number;
  at(index: number): Fields | undefined;
  slice(start: number, end?: number): Fields[];
}

/** A parsed request, as an adapter sees it. */
export interface ModelRequest extends RequestInfo {
  headers: IncomingHttpHeaders;
  /** The body, decompressed. */
  bytes: Buffer;
  /** Read the history from `messages`: it may be incomplete here. */
  body: Fields;
  messages: Messages;
  steps: Exchange[];
  /** Where the history and each of its messages stand in `bytes`. */
  historySpan(): Span;
}

/** A reminder, and the step whose observation it follows. */
export interface Insert {
  step: Exchange;
  text: string;
  placement: string;
}

export interface RequestChanges {
  edits: Edit[];
  /** Headers to set, by lower-case name. */
  headers?: Record<string, string>;
  dropsThinking?: boolean;
}

/** How the events of a streamed reply are framed. */
export interface StreamFormat {
  /** Returns a function to feed the bytes to. `onEnd` is for a marker that ends the stream and is no event. */
  parser(onEvent: (event: Fields) => void, onEnd: () => void): (bytes: Uint8Array) => void;
  /** Cuts a stream into the bytes of each event, which together are all of its bytes. */
  splitter(onEvent: (bytes: Uint8Array) => void): EventSplitter;
  /** Bytes that clients ignore between events, sent while a stream is held. Null if there are none. */
  keepAlive: string | Uint8Array | null;
}

export interface EventSplitter {
  feed(bytes: Uint8Array): void;
  /** Hands on what is left, which is no whole event. */
  end(): void;
}

/** A company or server that calls go to. It may offer several APIs. */
export interface Provider {
  /** Its upstream is set by `--NAME-upstream`, or else by `--upstream NAME=URL`. */
  name: string;
  /** The body of an error in the provider's shape, so that the agent's SDK shows the message. */
  errorBody(status: number, code: string, message: string): object;
}
