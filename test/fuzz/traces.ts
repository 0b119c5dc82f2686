import assert from "node:assert/strict";
import { encodeOtlp, TracedRuns, type TraceEvent } from "@onbook/transcripts";
import fc from "fast-check";
import { FORMS, request, spansOf } from "../../packages/transcripts/src/traces/testing/spans.ts";
import { HttpError } from "../../services/gateway/src/http-error.ts";
import { readTraces } from "../../services/gateway/src/traces/read.ts";
import type { Json } from "../support/provider/index.ts";
import { byteChanges, type Changes, changed, changes, damaged, text } from "./inputs.ts";
import { assertStorable } from "./storable.ts";

const form = fc.constantFrom(...(Object.keys(FORMS) as (keyof typeof FORMS)[]));
const outputs = fc.array(
  text.map((said) => `Output: ${said}.`),
  { minLength: 1, maxLength: 3 },
);
const asJson = (body: Json): Buffer => Buffer.from(JSON.stringify(body));
const asProtobuf = (body: Json): Buffer =>
  encodeOtlp(
    "Request",
    JSON.parse(JSON.stringify(body), (name, field) =>
      name.endsWith("Id") ? Buffer.from(field, "hex") : field,
    ),
  );

function eventsIn(bytes: Buffer, isProtobuf: boolean): TraceEvent[] {
  const runs = new TracedRuns();
  try {
    return [...readTraces(bytes, isProtobuf).calls].flatMap((call) => {
      const placed = runs.place(call);
      return placed ? runs.eventsOf(placed) : [];
    });
  } catch (error) {
    if (error instanceof HttpError) return [];
    throw error;
  }
}

/** Most forms keep their messages as JSON inside a string. */
const changedInside = (body: Json, list: Changes): Json =>
  JSON.parse(JSON.stringify(body), (name, field) =>
    name === "stringValue" && /^[[{]/.test(field) ? JSON.stringify(changed(JSON.parse(field), list)) : field,
  );

/** Both encodings give the agent's own results. A damaged batch is refused, or gives events that the log takes. */
export const traces = fc.asyncProperty(
  form,
  outputs,
  changes,
  byteChanges,
  async (form, results, list, bytesList) => {
    const turns = results.map((output, index) => ({ callId: `call_${index}`, command: "make", output }));
    const body = request(
      spansOf(turns, {
        form,
        attributes: { "gen_ai.conversation.id": "run", "gen_ai.usage.input_tokens": 5 },
      }),
    );
    const events = eventsIn(asJson(body), false);
    const observed = events.flatMap((event) => (event.type === "StepObserved" ? event.observation : []));
    assert.deepEqual(
      observed.slice(1).map((part) => part.text),
      results,
    );
    assert.deepEqual(eventsIn(asProtobuf(body), true), events);
    for (const event of [
      ...eventsIn(asJson(changed(body, list)), false),
      ...eventsIn(asJson(changedInside(body, list)), false),
      ...eventsIn(damaged(asProtobuf(body), bytesList), true),
    ])
      assertStorable(event);
  },
);
