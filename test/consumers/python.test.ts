import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { consume } from "@onbook/client";
import { decompressFrame } from "lz4-napi";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { eventsOf, fails, runs } from "../../services/analytics/src/testing/moves.ts";
import { UV_ENV as env, hasUvAndPython } from "../support/programs.ts";
import { services } from "../support/services.ts";
import { eventually, Stack } from "../support/stack.ts";

vi.mock("lz4-napi", { spy: true });

describe.skipIf(!services || !(hasUvAndPython() || process.env.CI))(
  "the Python examples (need Kafka, uv and Python)",
  () => {
    let stack: Stack;
    beforeAll(async () => {
      stack = new Stack("kafka");
      await stack.start("up", ["--memory-model", "rules"]);
    });
    afterAll(() => stack.stop());

    async function example(name: string, run: string) {
      const script = join(import.meta.dirname, "../../examples", name);
      const flags = ["--kafka", services.kafka, "--registry", services.registry, "--prefix", stack.prefix];
      return (await promisify(execFile)("uv", ["run", "--quiet", script, run, ...flags], { env })).stdout;
    }

    test("a producer's lz4-compressed steps are reviewed", { timeout: 180_000 }, async () => {
      await example("publish_steps.py", "from-python");
      await eventually(async () => {
        const { runs } = await stack.api("/runs");
        expect(runs).toMatchObject([{ id: "from-python", observed: 3, covered: 3, reminded: 1 }]);
      });

      // librdkafka leaves a batch uncompressed if it would not shrink.
      const log = { kafka: services.kafka, registry: services.registry, prefix: stack.prefix };
      const consumer = await consume({ log, topics: ["agent.steps"], onEvent() {} });
      await eventually(() => expect(decompressFrame).toHaveBeenCalled()).finally(consumer.stop);
    });

    test("a consumer rebuilds the same bank from the mutations", { timeout: 180_000 }, async () => {
      const [yaml, disk] = [fails("pytest", "ImportError: no yaml — ünï"), fails("make", "Error: disk full")];
      const steps = eventsOf("banked", yaml, disk, yaml, runs("pip install pyyaml"), runs("pytest"));
      const task = "Fix the build. You must not edit vendor/.";
      await stack.publish([
        { type: "RunStarted", runId: "banked", at: 1, task, origin: "api" },
        ...steps.slice(0, 5),
      ]);
      // A later review deletes an entry that an earlier one saved.
      await stack.publish(steps.slice(5));

      const bank = await stack.api("/runs/banked/bank");
      expect([bank.knowledge.length, bank.procedural.length]).toEqual([1, 2]);
      expect(bank).toMatchObject(JSON.parse(await example("rebuild_bank.py", "banked")));
    });
  },
);
