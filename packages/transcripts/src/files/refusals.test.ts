import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { read, timeless } from "./testing/reading.ts";
import { claudeLines, jsonLines, LOGS } from "./testing/samples.ts";

/** A zstd frame of blocks that are stored as they are, or are one byte repeated 128 K times (RFC 8878). */
function zstd(blocks: (Buffer | number)[], windowLog = 17): Buffer {
  const encoded = blocks.flatMap((block, index) => {
    const header = Buffer.alloc(3);
    const [type, size] = typeof block === "number" ? [1, 2 ** 17] : [0, block.length];
    header.writeUIntLE((size << 3) | (type << 1) | Number(index === blocks.length - 1), 0, 3);
    return [header, typeof block === "number" ? Buffer.of(block) : block];
  });
  return Buffer.concat([Buffer.from("28b52ffd00", "hex"), Buffer.of((windowLog - 10) << 3), ...encoded]);
}

describe("a compressed file", () => {
  const rollout = Buffer.from(jsonLines(LOGS.Codex));

  test("in zstd, in one frame or several, gives the same run as the plain one", async () => {
    const plain = timeless(await read(rollout));
    expect(timeless(await read(zstd([rollout])))).toEqual(plain);
    expect(
      timeless(await read(Buffer.concat([zstd([rollout.subarray(0, 99)]), zstd([rollout.subarray(99)])]))),
    ).toEqual(plain);
  });

  const spaces = gzipSync(`${" ".repeat(2 ** 20)}\n`);
  test.each([
    ["cut zstd", () => zstd([rollout]).subarray(0, -9), "the zstd data ends too early"],
    ["a huge zstd window", () => zstd([rollout], 30), "its zstd window is over 128 MB"],
    [
      "zstd that expands without end",
      () =>
        zstd(
          Array(50_000)
            .fill([32, Buffer.from("\n")])
            .flat(),
        ),
      "it expands to over 256 MB",
    ],
    [
      "gzip that expands without end",
      () => Buffer.concat(Array(1000).fill(spaces)),
      "it expands to over 256 MB",
    ],
    ["xz", () => Buffer.from("fd377a585a000004", "hex"), "this is an xz file"],
  ])("of %s is refused", { timeout: 60_000 }, async (_, content, message) => {
    expect((await read(content())).fault?.message).toContain(message);
  });
});

test.each([
  ["cut short", '{"type":"user","sessionId":"S","mess'],
  ["not UTF-8", "\xff\xfe"],
  ["zeros, as a crash leaves them", "\0".repeat(50)],
  ["a wrong message", '{"type":"user","sessionId":"session-1","message":{"role":"user","content":5}}'],
])("a line that is %s is named, and the steps on both sides of it are read", async (_, damaged) => {
  for (const at of [0, 2]) {
    const lines = claudeLines().map((line) => Buffer.from(`${JSON.stringify(line)}\n`));
    const { all, fault } = await read(
      Buffer.concat(lines.toSpliced(at, 0, Buffer.from(`${damaged}\n`, "latin1"))),
    );
    expect(all("StepActed")).toHaveLength(3);
    expect(fault).toMatchObject({
      kind: "damaged",
      records: 6,
      faults: [expect.stringContaining(`line ${at + 1}:`)],
    });
  }
});

const asked = { role: "user", content: "What day is it?" };
const toolUse = { content: [{ type: "tool_use", id: "t1", name: "shell", input: {} }] };

test.each([
  [
    "Cursor",
    [
      { role: "user", message: { content: "What day is it?" } },
      { role: "assistant", message: toolUse },
    ],
  ],
  [
    "Droid",
    [
      { type: "session_start", id: "D" },
      { type: "message", message: asked },
    ],
  ],
  ["Droid or Pi", [{ type: "message", message: { role: "assistant", ...toolUse } }]],
  ["Qwen Code", [{ type: "user", sessionId: "Q", message: { role: "user", parts: [{ text: "Hi" }] } }]],
  ["OpenCode", [{ info: { id: "O" }, messages: [{ info: { role: "user" }, parts: [] }] }]],
  [
    "LangChain",
    [
      {
        messages: [
          { type: "human", content: "Hi" },
          { type: "ai", content: "Hello" },
        ],
      },
    ],
  ],
  [
    "Gemini's API",
    [
      { role: "user", parts: [{ text: "Hi" }] },
      { role: "model", parts: [{ text: "Hello" }] },
    ],
  ],
  [
    "AI SDK",
    [asked, { role: "assistant", content: [{ type: "tool-call", toolCallId: "t1", toolName: "shell" }] }],
  ],
  [
    "Bedrock Converse",
    [{ messages: [asked, { role: "assistant", content: [{ toolUse: { name: "shell" } }] }] }],
  ],
])("refuses a log of %s by name", async (name, records) => {
  const { fault, all } = await read(jsonLines(records));
  expect(fault).toMatchObject({ kind: "other format", message: expect.stringContaining(name) });
  expect(all("StepActed")).toEqual([]);
});

test.each([
  [
    {
      messages: [
        { type: "question", content: "Hi" },
        { type: "answer", content: "Hello" },
      ],
    },
  ],
  [
    [
      { role: "user", text: "Hi" },
      { role: "assistant", text: "Hello" },
    ],
  ],
])("does not take %j for a list of an API's messages", async (content) => {
  const { fault, events } = await read(content);
  expect(fault?.message).toContain("neither OpenAI's APIs nor Anthropic's");
  expect(events).toEqual([]);
});
