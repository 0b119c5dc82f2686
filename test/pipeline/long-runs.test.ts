import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { acted, observed, started } from "../support/events.ts";
import {
  type Answer,
  type MemoryModel,
  type ModelRequest,
  remind,
  SILENT,
  startMemoryModel,
} from "../support/memory-model.ts";
import { filesHolding } from "../support/search-bytes.ts";
import { eventually, MODES, type Onbook, Stack } from "../support/stack.ts";

const RUN = "long";
const SHOWN: Record<number, string> = {
  5: `${"a line of no interest\n".repeat(2000)}Die GRÖSSE: "replica.port" = 6543\n${"another\n".repeat(2000)}`,
  90: "cannot reach the replica",
  91: "replica.port = 7654",
};

const steps = (from: number, to: number, imported = false) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index).flatMap((n) => [
    observed(RUN, n, {
      imported,
      observation: [{ speaker: n === 90 ? "user" : "tool", text: SHOWN[n] ?? `text ${n}` }],
    }),
    acted(RUN, n, {
      toolCalls: n === 89 ? [] : [{ id: `c${n}`, name: "bash", arguments: `{"command":"cat file${n}"}` }],
    }),
  ]);

const isDigest = ({ tools }: ModelRequest): boolean => tools.length === 0;

function script(request: ModelRequest): Answer {
  const { step, prompt } = request;
  if (isDigest(request)) return { text: `Walrus note up to ${step}.` };
  if (step !== 90) return SILENT;
  if (prompt.includes("You looked up")) return remind("The replica's port is 6543.", "step:5");
  return { calls: [{ name: "memory_look_up", arguments: { query: "Replica.Port 100%_'\\" } }] };
}

describe.each(MODES)("%s", (mode) => {
  const stack = new Stack(mode);
  let model: MemoryModel;
  let running: Onbook;
  const start = async (): Promise<void> => {
    const prices = '{"scripted":{"input":1,"output":1}}';
    running = await stack.start("up", [
      "--memory-model",
      "openai:scripted",
      "--memory-url",
      model.url,
      "--context-tokens",
      "100000",
      "--prices",
      prices,
    ]);
  };
  const digest = async (query = "") => (await stack.api(`/runs/${RUN}/digest${query}`)).sections;
  const digested = (count: number) => eventually(async () => expect(await digest()).toHaveLength(count));

  beforeAll(async () => {
    model = await startMemoryModel(script);
    await start();
  });
  afterAll(() => Promise.all([stack.stop(), model.close()]));

  test("a long run is digested once, is looked up, is exported as it was sent, and is forgotten whole", async () => {
    await stack.publish([started(RUN), ...steps(1, 65, true)]);
    await digested(1);
    await running.stop();
    await start();
    await stack.publish(steps(66, 91, true));
    await digested(2);

    expect(model.requests.filter(isDigest).map(({ step }) => step)).toEqual([32, 64]);
    expect(await digest("?at=70")).toMatchObject([
      { layer: 1, firstStep: 1, lastStep: 32, content: "Walrus note up to 32." },
    ]);
    const reviewing = model.requests.filter((request) => !isDigest(request));
    expect(reviewing.at(-1)?.prompt).toContain("<outline digest>\nSteps 1 to 32: Walrus note up to 32.");

    const { reviews } = await stack.api(`/runs/${RUN}/reviews?limit=100`);
    const { verdict, cites, lookUps } = reviews[89];
    expect([verdict, cites]).toEqual(["reminded", ["step:5"]]);
    expect(lookUps).toMatchObject([
      { note: null, excerpts: [{ kind: "call" }, { step: 5, text: expect.stringContaining("= 6543") }] },
    ]);

    const paid = [...reviews, ...(await digest())].reduce((sum, { costUsd }) => sum + costUsd, 0);
    expect((await stack.api(`/runs/${RUN}`)).memoryCostUsd).toBeCloseTo(paid, 9);

    const examples = (await stack.cli("export", RUN, "--format", "chat")).trim().split("\n");
    expect(examples.map((line) => JSON.parse(line).messages.slice(0, -1))).toEqual(
      reviewing.map(({ body }) => body.messages),
    );

    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
    if (mode === "embedded") {
      expect(filesHolding(stack.data, "Walrus note")).not.toEqual([]);
      await stack.cli("forget", RUN, "--yes");
      expect(
        ["Walrus note", "Replica.Port", "= 6543"].flatMap((text) => filesHolding(stack.data, text)),
      ).toEqual([]);
    }
    expect(model.violations).toEqual([]);
  });
});
