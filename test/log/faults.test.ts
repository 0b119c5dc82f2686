import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { services } from "../support/services.ts";
import { kafkaProxy } from "./proxy.ts";
import { stranger } from "./stranger.ts";
import { ended, hold, kafkaOptions, listening, openKafka, read, status, textsOf, until } from "./support.ts";

const HEARTBEAT = 12;
const INIT_PRODUCER = 22;
const END_TRANSACTION = 26;
const options = kafkaOptions();

async function given() {
  const proxy = await kafkaProxy();
  const context = listening();
  const direct = await openKafka(options);
  const log = await openKafka({ ...options, kafka: proxy.address }, context);
  return { proxy, log, direct, group: randomUUID(), warnings: context.warnings };
}

describe.skipIf(!services)("the Kafka log under faults", () => {
  test("rejects a publish during an outage, and its readers carry on afterwards", async () => {
    const { proxy, log, direct, group, warnings } = await given();
    const alone = await read(log, "agent.steps", { from: "latest" });
    const member = await read(log, "agent.steps", { from: "latest", group });
    await log.publish([ended("a", "before")]);
    proxy.down = true;
    await expect(log.publish([ended("a", "never")])).rejects.toThrow();
    await direct.publish([ended("a", "during")]);
    await until(() => expect(warnings.join()).toContain("Cannot read from Kafka"));
    proxy.down = false;
    await log.publish([ended("a", "after")]);
    for (const reader of [alone, member]) {
      await until(() => expect(reader.texts()).toEqual(["before", "during", "after"]));
    }
  });

  test("loses no acknowledged event when the broker's replies are lost", async () => {
    const { proxy, log, direct } = await given();
    const reader = await read(direct, "agent.steps", { from: "latest" });
    proxy.repliesToLose = 3;
    const texts = Array.from({ length: 40 }, (_, n) => `${n}`);
    const calls = [];
    for (const text of texts) {
      calls.push(until(() => log.publish([ended("a", text)])));
      await new Promise(setImmediate);
    }
    await Promise.all(calls);
    expect(proxy.repliesToLose).toBe(0);
    expect(new Set(await reader.caughtUp())).toEqual(new Set(texts));
  });

  test("shows nothing of a commit that was cut off, and leases again from the last offset", async () => {
    const { proxy, log, direct, group } = await given();
    const outputs = await read(direct, "memory.mutations", { from: "latest" });
    const [start = 0] = await log.ends("agent.steps");
    await log.publish([ended("a", "input")]);
    const holder = await hold(log, group);
    const first = await holder.on(0);
    await first.commit([], start);
    proxy.refuses = (apiKey) => apiKey === END_TRANSACTION;
    await expect(first.commit([status("a", "cut off")], start + 1)).rejects.toThrow();
    proxy.refuses = () => false;
    const second = await holder.on(0);
    await until(() => expect(textsOf(second.batches)).toEqual(["input"]));
    await second.commit([status("a", "whole")], start + 1);
    expect(await outputs.caughtUp()).toEqual(["whole"]);
  });

  test("fences the transaction that an earlier holder left open, and recovers from being fenced", async () => {
    const { log, group } = await given();
    const outputs = await read(log, "memory.mutations", { from: "latest" });
    const other = stranger(options);
    const claim = async () => (await other.producer(`${group}-0`)).transaction();
    const zombie = await claim();
    await zombie.send({ topic: other.name("memory.mutations"), messages: [{ key: "a", value: "zombie" }] });
    const holder = await hold(log, group);
    const lease = await holder.on(0);
    await expect(zombie.commit()).rejects.toThrow();

    await claim();
    await expect(lease.commit([status("a", "fenced")], 0)).rejects.toThrow();
    await (await holder.on(0)).commit([status("a", "owner")], 0);
    expect(await outputs.caughtUp()).toEqual(["owner"]);
    expect(outputs.refused()).toEqual([]);
  });

  test("starts no transaction after a lost connection while an earlier one is open", async () => {
    const { proxy, log, group, warnings } = await given();
    const holder = await hold(log, group);
    const lease = await holder.on(0);
    const other = stranger(options);
    const open = await (await other.producer(`${group}-other`)).transaction();
    await open.send({ topic: other.name("memory.reviews"), messages: [{ key: "a", value: "open" }] });
    await lease.commit([], 0);

    proxy.disconnectAll();
    // The reader has lost its connection too, and it warns once it has noticed.
    await until(() => expect(warnings.join()).toContain("Cannot read from Kafka"));
    await until(() => log.ends("agent.steps"));
    await expect(lease.commit([], 0)).rejects.toThrow(/still open in \S+memory.reviews/);
    await open.abort();
    await (await holder.on(0)).commit([], 0);
  });

  test("grants no lease until a heartbeat has followed the fence", async () => {
    const { proxy, log, group } = await given();
    let fences = 0;
    let refused = 0;
    proxy.refuses = (apiKey) => {
      if (apiKey === INIT_PRODUCER) fences++;
      return fences > 0 && apiKey === HEARTBEAT && ++refused > 0;
    };
    const holder = await hold(log, group);
    await until(() => expect(refused).toBeGreaterThan(3));
    expect(holder.leases).toEqual([]);
    proxy.refuses = () => false;
    await (await holder.on(0)).commit([], 0);
  });

  test("takes a lease from a holder that is cut off, and waits for a handler slower than a session", async () => {
    const { proxy, log, direct, group } = await given();
    let release: (() => void) | undefined;
    const reader = await read(direct, "agent.steps", {
      from: "latest",
      group: `${group}-slow`,
      onBatch: () => (release ? undefined : new Promise<void>((resolve) => (release = resolve))),
    });
    await direct.publish([ended("a", "slow")]);
    await until(() => expect(release).toBeDefined());

    const cutOff = await hold(log, group);
    const old = await cutOff.on(0);
    proxy.down = true;
    await (await (await hold(direct, group)).on(0)).commit([], 0);
    await until(() => expect(old.signal.aborted).toBe(true));

    // The other member's session has run out, so this one's would have too.
    release?.();
    await direct.publish([ended("a", "next")]);
    await until(() => expect(reader.texts()).toEqual(["slow", "next"]));
  });

  test("leaves no group behind a consumer that has none", async () => {
    const { proxy, log } = await given();
    const asked = new Set<number>();
    proxy.refuses = (apiKey) => !asked.add(apiKey);
    await log.publish([ended("a", "x")]);
    await (await read(log, "agent.steps")).caughtUp();
    const [fetch, offsetCommit, joinGroup] = [1, 8, 11];
    expect([fetch, offsetCommit, joinGroup].filter((apiKey) => asked.has(apiKey))).toEqual([fetch]);
  });
});
