import { serialize } from "node:v8";
import type { OnbookEvent } from "@onbook/schemas";
import { fitEvent, type MaskSettings, mask, type Secret, secretsOf } from "@onbook/transcripts";
import { type Outline, outlineRequest } from "../read/outline.ts";
import { seederOf } from "../read/parse.ts";
import { Prefixes } from "../read/prefixes.ts";
import { rowFor } from "../route/table.ts";
import { MB } from "../settings.ts";
import { readTraces, type TraceBatch } from "../traces/read.ts";
import { checkValueCount, MAX_JSON_VALUES, shortened } from "./shorten.ts";

/** A body of the HTTP API or of a hook is read whole up to this size. A larger one has its long texts cut. */
export const MAX_WHOLE_API_BYTES = 4 * MB;
export const MAX_API_VALUES = 250_000;
const PREFIX_KEPT_MS = 10 * 60_000;

/** The work whose time grows with a body's size. All of it takes and returns what can cross to another thread. */
export interface Jobs {
  /** `known` are the secrets that are known word for word. */
  fit(event: OnbookEvent, known: string[]): OnbookEvent;
  outline(bytes: Uint8Array, path: string, owner: string | null, known: string[]): Outline;
  /** The JSON of a body of the HTTP API, small enough to parse on the main thread. */
  shorten(bytes: Uint8Array, known: string[]): string;
  /** Each call is serialized by itself, so that the receiving thread can take them one at a time. */
  traces(bytes: Uint8Array, isProtobuf: boolean): { calls: Uint8Array[]; unread: TraceBatch["unread"] };
}

export function createJobs(settings: MaskSettings): Jobs {
  const masks = secretsOf(settings);
  const patterns = secretsOf({ ...settings, maskPersonal: [] });
  const prefixes = new Prefixes(PREFIX_KEPT_MS);
  const masker = (known: Secret[]) => (text: string) => mask(text, [...known, ...patterns]);
  return {
    fit: (event, known) => fitEvent(event, [...known, ...masks]),
    outline(view, path, owner, known) {
      const [adapter, bytes] = [rowFor("POST", path)?.adapter, bufferOf(view)];
      if (!adapter) throw new Error(`No adapter reads ${path}.`);
      checkValueCount(bytes, MAX_JSON_VALUES);
      const lookup = prefixes.find(`${adapter.name} ${owner}`, bytes);
      return outlineRequest(adapter, bytes, seederOf(adapter, path, owner), lookup, masker(known));
    },
    shorten(view, known) {
      checkValueCount(bufferOf(view), MAX_API_VALUES);
      const json = new TextDecoder().decode(view);
      return view.length <= MAX_WHOLE_API_BYTES
        ? json
        : shortened(JSON.parse(json), MAX_WHOLE_API_BYTES, masker(known));
    },
    traces(view, isProtobuf) {
      const { calls, unread } = readTraces(bufferOf(view), isProtobuf);
      return { calls: Array.from(calls, (call) => serialize(call)), unread };
    },
  };
}

function bufferOf({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
