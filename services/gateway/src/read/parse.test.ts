import fc from "fast-check";
import { expect, test } from "vitest";
import { messages as anthropic } from "../adapters/anthropic/index.ts";
import { chat } from "../adapters/chat/index.ts";
import { responses } from "../adapters/responses/index.ts";
import { parseRequest } from "./parse.ts";
import { Prefixes } from "./prefixes.ts";

const ADAPTERS = { "/v1/messages": anthropic, "/chat/completions": chat, "/responses": responses };
const seedOf = (body) => body.seed ?? "";
const long = (n) => `é"${n}\\ ✓`.repeat(300);

const PIECES = {
  "/v1/messages": [
    (n) => ({ role: "user", content: long(n) }),
    (n) => ({ role: "user", content: [{ type: "tool_result", tool_use_id: `t${n}`, content: long(n) }] }),
    (n) => ({ role: "assistant", content: [{ type: "tool_use", id: `t${n}`, name: "ls", input: { n } }] }),
    (n) => ({ role: "assistant", content: long(n) }),
    () => ({ role: "user", content: [] }),
  ],
  "/chat/completions": [
    (n) => ({ role: "system", content: long(n) }),
    (n) => ({ role: "tool", tool_call_id: `t${n}`, content: long(n) }),
    (n) => ({ role: "assistant", tool_calls: [{ id: `t${n}`, function: { name: "ls", arguments: "{}" } }] }),
    (n) => ({ role: "assistant", content: long(n) }),
    (n) => n,
  ],
  "/responses": [
    (n) => ({ role: "developer", content: long(n) }),
    (n) => ({ type: "function_call_output", call_id: `t${n}`, output: long(n) }),
    (n) => ({ type: "function_call", call_id: `t${n}`, name: "ls", arguments: "{}" }),
    (n) => ({ type: "item_reference", id: `i${n}` }),
    (n) => ({ role: "user", content: long(n) }),
  ],
};

function plain({ messages, steps, historySpan }) {
  return {
    messages: messages.slice(0),
    steps: steps.map(({ before, key, end, observation, action }) => ({
      before,
      key,
      end,
      observation,
      action,
    })),
    span: historySpan(),
  };
}

/** Reads a request with what `prefixes` knows, and checks it against a reading from nothing. */
function read(prefixes, api, text, scope = "") {
  const bytes = Buffer.from(text);
  const lookup = prefixes.find(scope, bytes);
  const whole = parseRequest(api, bytes, seedOf, { known: null, keep() {} });
  expect(plain(parseRequest(api, bytes, seedOf, lookup))).toEqual(plain(whole));
  return lookup.known !== null;
}

test.each(Object.keys(PIECES))("a growing history on %s reads as it would from nothing", (url) => {
  const api = ADAPTERS[url];
  let hits = 0;
  const kinds = fc.array(fc.nat(4), { minLength: 30, maxLength: 50 });
  const grows = fc.property(kinds, fc.constantFrom(0, 1), (drawn, indent) => {
    const prefixes = new Prefixes(60_000);
    const messages = drawn.map((kind, n) => PIECES[url][kind](n));
    for (let count = 10; count <= messages.length; count += 3) {
      const body = { model: "m", [api.historyField]: messages.slice(0, count), count };
      if (read(prefixes, api, JSON.stringify(body, null, indent))) hits++;
    }
  });
  fc.assert(grows, { seed: 1, numRuns: 8 });
  expect(hits).toBeGreaterThan(15);
});

const messages = Array.from({ length: 31 }, (_, n) => ({
  role: n % 2 ? "assistant" : "user",
  content: long(n),
}));
const request = JSON.stringify({ messages });

function knowing() {
  const prefixes = new Prefixes(60_000);
  read(prefixes, chat, request);
  return prefixes;
}

test("a prefix is known only byte for byte, and in its own scope", () => {
  expect(read(knowing(), chat, request)).toBe(true);
  expect(read(knowing(), chat, request.replace("é", "è"))).toBe(false);
  expect(read(knowing(), chat, request, "another owner")).toBe(false);
});

test("a change in the last steps keeps the prefix", () => {
  const marked = messages.with(26, { ...messages[26], cache_control: {} });
  expect(read(knowing(), chat, JSON.stringify({ messages: marked }))).toBe(true);
});

test.each([',"seed":"other"}', ',"messages":[{"role":"user","content":"Hi"}]}'])(
  "a known prefix does not outweigh %s after it",
  (ending) => expect(read(knowing(), chat, request.slice(0, -1) + ending)).toBe(true),
);

test("broken JSON after a known prefix is refused", () => {
  const bytes = Buffer.from(request.slice(0, -1));
  expect(() => parseRequest(chat, bytes, seedOf, knowing().find("", bytes))).toThrow(SyntaxError);
});
