import { gzipSync } from "node:zlib";
import { flawIn } from "@onbook/schemas";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read, timeless } from "./testing/reading.ts";
import { ANSWER, chat, DOCUMENTS, jsonLines, LOGS, SAMPLES, TASK, trajectory } from "./testing/samples.ts";

describe.each(SAMPLES)("%s", (_, text) => {
  test("gives each result to the step after its call, and no hidden answer to any", async () => {
    const { all, events, fault } = await read(text);
    expect(fault).toBeNull();
    expect(all("RunStarted")).toMatchObject([{ task: TASK, origin: "import" }]);
    const [first, ...rest] = all("StepObserved");
    const actions = all("StepActed");
    expect(actions.map(({ stepId }) => stepId)).toEqual([first, ...rest].map((step) => step?.stepId));
    expect(
      actions.map(({ toolCalls }) => toolCalls.map((call) => JSON.parse(call.arguments).command)),
    ).toEqual([["make"], ["ls"], []]);
    expect(rest.map(({ observation }) => observation)).toMatchObject([
      [{ speaker: "tool", failed: true, exitCode: 2, toolCallId: actions[0]?.toolCalls[0]?.id }],
      [{ speaker: "tool", failed: false, toolCallId: actions[1]?.toolCalls[0]?.id }],
    ]);
    expect(actions[2]?.text).toBe("Done.");
    expect(JSON.stringify(events)).not.toContain(ANSWER);
  });

  test("reads the same however it was saved", async () => {
    const clean = timeless(await read(text));
    const saved = [
      `\ufeff${text}`,
      text.replaceAll("\n", "\r\n"),
      `\n${text.replaceAll("\n", "\n \n")}\n`,
      text.trim(),
    ];
    for (const variant of [...saved, gzipSync(text)]) {
      expect(timeless(await read(variant, "run.txt"))).toEqual(clean);
    }
  });

  test("with bytes changed, is refused with its place or gives sound events", async () => {
    const bytes = Buffer.from(text);
    const edit = fc.tuple(
      fc.nat(bytes.length),
      fc.nat(12),
      fc.constantFrom("", '"', "\n", "}", "[", "\0", "1e999"),
    );
    const property = fc.asyncProperty(edit, async ([at, removed, inserted]) => {
      const { events, fault } = await read(
        Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + removed)]),
      );
      expect(events.map(flawIn).filter(Boolean)).toEqual([]);
      if (fault) expect(fault.message).toMatch(/^run, line \d+.*: .+\.$/);
      // One edit reaches at most one action.
      else expect(events.filter(({ type }) => type === "StepActed").length).toBeGreaterThanOrEqual(2);
    });
    await fc.assert(property, { seed: 6, numRuns: 100 });
  });
});

function pathsIn(value: unknown, path: string[] = []): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [[...path, key], ...pathsIn(item, [...path, key])]);
}

test.each(Object.entries({ ...DOCUMENTS, ...LOGS }))(
  "%s with a value of another type never crashes or passes in silence as empty",
  async (_, sample) => {
    const strange = fc.constantFrom<unknown>(
      null,
      -1,
      1e300,
      "",
      "\0",
      true,
      [],
      [null],
      {},
      [{}],
      "x".repeat(300),
    );
    const property = fc.asyncProperty(fc.constantFrom(...pathsIn(sample)), strange, async (path, value) => {
      const copy = JSON.parse(JSON.stringify(sample));
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1) as string] = value;
      const { events, notices, fault } = await read(copy);
      expect(events.map(flawIn).filter(Boolean)).toEqual([]);
      expect(events.length > 0 || notices.length > 0 || fault !== null).toBe(true);
    });
    await fc.assert(property, { seed: 6, numRuns: 150 });
  },
);

test.each(Object.entries(LOGS))("%s keeps the ids of its steps as it grows", async (_, records) => {
  const idsIn = async (count: number) =>
    (await read(jsonLines(records.slice(0, count)))).all("StepObserved").map(({ stepId }) => stepId);
  const whole = await idsIn(records.length);
  // A list without ids is known by its first action, so that has to be complete.
  for (let count = records.length - 4; count < records.length; count += 1) {
    const ids = await idsIn(count);
    expect(ids.length).toBeGreaterThan(0);
    expect(ids).toEqual(whole.slice(0, ids.length));
  }
});

test("reads runs of several formats from one stream, indented or not", async () => {
  const indented = `${JSON.stringify(trajectory({ session_id: "a" }), null, 2)}\n`;
  const { all, fault } = await read(
    indented + indented.replace('"a"', '"b"') + jsonLines([chat, { messages: chat }]),
  );
  expect(fault).toBeNull();
  expect(all("RunStarted")).toHaveLength(4);
  expect(all("StepActed")).toHaveLength(12);
});

test("reads Python's NaN and Infinity, and numbers written as text", async () => {
  const messages = JSON.stringify([{ role: "user", content: "Fix NaN, -Infinity." }, chat[2]]);
  const { all } = await read(`{"reward": "0.5", "logprobs": [NaN, -Infinity], "messages": ${messages}}`);
  expect(all("RunStarted")).toMatchObject([{ task: "Fix NaN, -Infinity." }]);
  expect(all("OutcomeReported")).toMatchObject([{ reward: 0.5 }]);
});

const lines = jsonLines(chat);
const pretty = JSON.stringify(trajectory(), null, 2);
const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

test.each([
  ["a half-written last line", lines.slice(0, -9), "run, line 7: the file ends in the middle of a record."],
  [
    "a line cut inside a character",
    Buffer.from(lines.slice(0, lines.indexOf("é") + 1)).subarray(0, -1),
    "run, line 2: the file ends in the middle of a record.",
  ],
  [
    "a cut line in the middle",
    lines.replace('app."}', ""),
    "run, line 2: the line ends in the middle of a record.",
  ],
  ["a cut document", pretty.slice(0, 60), "run, line 3: the file ends in the middle of a record."],
  [
    "a missing comma",
    pretty.replace('"build",', '"build"'),
    "run, line 4: this is not valid JSON (comma expected",
  ],
  [
    "a wrong field",
    pretty.replace('"user"', '"robot"'),
    'run, line 1: steps[0].source: expected one of "system"',
  ],
  [
    "a wrong message",
    [chat[1], { role: "user", content: 5 }],
    "run, line 1, item 2: content: expected text or a list",
  ],
  ["a foreign line", `${lines}{"a":1}\n`, "run, line 8: this record is not like those before it."],
  ["other JSON", { name: "package" }, "run, line 1: this is not a run in a format that Onbook reads"],
  ["an empty file", "\n", "run: the file holds no record."],
  ["UTF-16", Buffer.from(`\ufeff${lines}`, "utf16le"), "run, line 1: this is not UTF-8 text."],
  ["cut gzip", gzipSync(lines).subarray(0, -20), "run: the gzip data ends too early."],
  ["deep nesting", pretty.replace('"make"', deep), "run, line 1: its values are nested too deeply."],
])("names the place and cause of %s", async (_, content, message) => {
  expect((await read(content)).fault?.message).toContain(message);
});

test("gives the steps before a fault, and says how many records those were", async () => {
  const { all, fault } = await read(lines.slice(0, -9));
  expect(all("StepActed")).toHaveLength(2);
  expect(fault).toMatchObject({ records: 6, kind: "damaged" });
});
