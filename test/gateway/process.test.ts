import { describe, expect, test } from "vitest";
import { kafkaProxy } from "../log/proxy.ts";
import { kafkaOptions, openKafka, read } from "../log/support.ts";
import { services } from "../support/services.ts";
import { Stack } from "../support/stack.ts";
import { Agent, working } from "./agent.ts";
import { provide, until } from "./rig.ts";

async function typesIn(stack: Stack) {
  const { batches } = await read(await openKafka(kafkaOptions({ prefix: stack.prefix })), "agent.steps");
  return () => batches.flatMap(({ records }) => records.map(({ event }) => event.type));
}

describe.skipIf(!services)("onbook gateway", () => {
  test("serves with Kafka down from the start, and its spooled steps survive kill -9", async () => {
    const [stack, provider, proxy] = [Stack.forTest("kafka"), await provide(working), await kafkaProxy()];
    const types = await typesIn(stack);
    const args = ["--anthropic-upstream", provider.url, "--partitions", "1", "--kafka", proxy.address];
    proxy.down = true;
    const killed = await stack.start("gateway", args);
    const agent = new Agent("messages", stack.gatewayUrl);
    for (const text of ["Go", "ok"]) await agent.say(text);
    await killed.stop("SIGKILL");
    expect(types()).toEqual([]);

    proxy.down = false;
    await stack.start("gateway", args);
    const step = ["StepObserved", "StepActed"];
    await until(() => expect(types()).toEqual(["RunStarted", ...step, ...step]));
  });

  test("finishes a call in flight on SIGTERM, and exits cleanly with its step published", async () => {
    const stack = Stack.forTest("kafka");
    const types = await typesIn(stack);
    const provider = await provide(async (seen) => {
      await until(() => expect(types()).toContain("StepObserved"));
      gateway.child.kill("SIGTERM");
      await until(async () => expect((await fetch(`${stack.gatewayUrl}/readyz`)).status).toBe(503));
      return working(seen);
    });
    const gateway = await stack.start("gateway", ["--anthropic-upstream", provider.url, "--partitions", "1"]);
    await new Agent("messages", stack.gatewayUrl, { "x-onbook-run": "r" }).say("Go");
    expect(await gateway.exited).toBe(0);
    await until(() => expect(types()).toEqual(["RunStarted", "StepObserved", "StepActed"]));
  });
});
