import assert from "node:assert/strict";
import { makeEvent } from "@onbook/schemas";
import fc from "fast-check";
import type { Adapter } from "../../services/gateway/src/adapters/adapter.ts";
import {
  countValues,
  memberAt,
  membersAt,
  setMember,
  splice,
} from "../../services/gateway/src/adapters/splice.ts";
import { fromOutline, outlineRequest } from "../../services/gateway/src/read/outline.ts";
import { type ParsedRequest, parseRequest, seederOf } from "../../services/gateway/src/read/parse.ts";
import { Prefixes } from "../../services/gateway/src/read/prefixes.ts";
import type { Json, Say } from "../support/provider/index.ts";
import { APIS, adapterOf, answerOf, apiName, say } from "./apis.ts";
import { changed, changes, place, text } from "./inputs.ts";
import { assertStorable } from "./storable.ts";

const NOTHING_KNOWN = { known: null, keep() {} };
const REMINDER = "Mind the step.";
const indent = fc.constantFrom("", "\t", " \r\n");
const turns = fc.array(fc.tuple(say, text), { maxLength: 7 });

/** The texts are long enough for a prefix to be kept. */
function requestOf(api: string, history: [Say, string][]): Json {
  const { user } = APIS[api];
  const messages = history.flatMap(([said, heard]) => [
    ...answerOf(api, said).messages,
    user(`${heard}${"ok ".repeat(1000)}`),
  ]);
  return {
    model: "m",
    anthropic_version: "1",
    [adapterOf(api).historyField]: [user("Start."), ...messages],
    tools: [{ name: "bash" }],
  };
}

const plain = ({ messages, steps }: ParsedRequest) => ({
  messages: messages.slice(0),
  steps: steps.map(({ before, key, end, observation, action }) => ({
    before,
    key,
    end,
    observation,
    action,
  })),
});

/** Whether `part` is `whole` with some bytes left out. */
function isInside(part: Buffer, whole: Buffer): boolean {
  let found = 0;
  for (const byte of whole) if (byte === part[found]) found++;
  return found === part.length;
}

function assertSpliced(
  adapter: Adapter,
  path: string,
  bytes: Buffer,
  parsed: ParsedRequest,
  at: number,
): void {
  const request = { ...parsed, ...adapter.describe(parsed.body, path), headers: {}, bytes };
  const step = parsed.steps[at % parsed.steps.length];
  const { edits } = adapter.rewrite(request, [{ step, text: REMINDER, placement: "stay" }], false);
  const result = splice(bytes, edits);
  const again = parseRequest(adapter, result, () => "", NOTHING_KNOWN);
  assert.ok(isInside(bytes, result), "every byte of the request is kept");
  assert.equal(
    result.toString().split(REMINDER).length - 1,
    Math.min(1, edits.length),
    "the reminder is there once",
  );
  const actions = ({ steps }: ParsedRequest) => steps.flatMap(({ action }) => action ?? []);
  assert.deepEqual(actions(again), actions(parsed));
}

/**
 * A request reads the same from nothing, after a known prefix, and by way of another thread. Its steps can be stored,
 * and a reminder leaves it valid, with every byte and every reply as it was.
 */
export const requests = fc.asyncProperty(
  apiName,
  turns,
  fc.option(changes, { freq: 4 }),
  indent,
  place,
  async (api, history, list, space, at) => {
    const [adapter, { path }, original] = [adapterOf(api), APIS[api], requestOf(api, history)];
    const [earlier, bytes] = [original, changed(original, list ?? [])].map((body) =>
      Buffer.from(JSON.stringify(body, null, space)),
    );
    const seedOf = seederOf(adapter, path, null);
    const whole = parseRequest(adapter, bytes, seedOf, NOTHING_KNOWN);
    if (whole.steps.length === 0) return;
    const prefixes = new Prefixes(60_000);
    parseRequest(adapter, earlier, seedOf, prefixes.find("", earlier));
    assert.deepEqual(plain(parseRequest(adapter, bytes, seedOf, prefixes.find("", bytes))), plain(whole));
    const outline = structuredClone(
      outlineRequest(adapter, bytes, seedOf, prefixes.find("", bytes), (same) => same),
    );
    assert.deepEqual(plain(fromOutline(adapter, bytes, outline)), plain(whole));

    adapter.toolsOf(whole.body);
    const { observation } = whole.steps[at % whole.steps.length];
    assertStorable(makeEvent("StepObserved", { runId: "run", at: 0, stepId: "step", observation }));
    assertSpliced(adapter, path, bytes, whole, at);
  },
);

const value = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, true, -1.5e30),
    fc.array(tie("any"), { maxLength: 4 }),
    tie("object"),
  ),
  object: fc.dictionary(text, tie("any"), { maxKeys: 4 }),
})).object;
const sizeOf = (json: Json): number =>
  1 +
  (json && typeof json === "object"
    ? Object.values(json).reduce((sum: number, item) => sum + sizeOf(item), 0)
    : 0);

/** The byte scanner agrees with `JSON.parse`. */
export const splicing = fc.asyncProperty(value, indent, text, text, async (given, space, name, added) => {
  const json = Buffer.from(` ${JSON.stringify(given, null, space)}\n`);
  const parsed = JSON.parse(json.toString());
  const at = ({ start, end }: { start: number; end: number }) =>
    JSON.parse(json.toString("utf8", start, end));
  assert.deepEqual(
    membersAt(json, 0).map((span) => [span.name, at(span)]),
    Object.entries(parsed),
  );
  for (const [key, member] of Object.entries(parsed))
    if (member && typeof member === "object")
      assert.deepEqual(memberAt(json, 0, key).members.map(at), Object.values(member));
  assert.deepEqual(JSON.parse(splice(json, [setMember(json, 0, name, added)]).toString()), {
    ...parsed,
    [name]: added,
  });
  assert.ok(countValues(json) >= sizeOf(parsed) && countValues(json) <= 2 * sizeOf(parsed));
});
