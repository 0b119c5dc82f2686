import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

  test("follows a change of tokens in the config file, as does a console that was started by itself", async () => {
    const stack = Stack.forTest("kafka");
    const file = join(stack.data, "onbook.json");
    const configure = (age: string) =>
      writeFileSync(
        file,
        JSON.stringify({
          team: [`red=${age}-agent-0123456789`],
          teamConsole: [`red=${age}-console-0123456789`],
        }),
      );
    configure("old");
    for (const service of ["console", "gateway"])
      await stack.start(service, ["--config", file, "--partitions", "1"]);
    const status = async (url: string, token: string) =>
      (await fetch(url, { headers: { "x-onbook-token": `${token}-0123456789` } })).status;
    const statuses = async (age: string) => [
      await status(`${stack.gatewayUrl}/onbook/v1/openapi.json`, `${age}-agent`),
      await status(`${stack.url}/api/runs`, `${age}-console`),
    ];
    await until(async () => expect(await statuses("old")).toEqual([200, 200]));
    configure("new");
    await until(async () => expect(await statuses("new")).toEqual([200, 200]));
    expect(await statuses("old")).toEqual([401, 401]);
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
