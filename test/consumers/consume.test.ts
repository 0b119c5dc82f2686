import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { consume } from "@onbook/client";
import { existsOnKafka } from "@onbook/log";
import { describe, expect, onTestFinished, test } from "vitest";
import { stranger } from "../log/stranger.ts";
import { ended, kafkaOptions, scratch, status, until } from "../log/support.ts";
import { objectedTo } from "../support/events.ts";
import { services } from "../support/services.ts";
import { MODES } from "../support/stack.ts";
import { newLog, reminded } from "./support.ts";

async function reading(log, more = {}) {
  const seen: string[] = [];
  const warnings: string[] = [];
  const onEvent = (event) => seen.push(event.reason);
  const onWarning = (message) => warnings.push(message);
  const consumer = await consume({ log, topics: ["agent.steps"], onEvent, onWarning, ...more });
  onTestFinished(() => consumer.stop());
  return { seen, warnings, ...consumer };
}
const ends = (...reasons: string[]) => reasons.map((reason) => ended("run", reason));

test("a consumer that counts verdicts gets the events of checks only if it asks", async () => {
  const { log, address } = await newLog("embedded");
  await log.publish([...objectedTo("run", 1), reminded("run", 1, "Mind the port."), ...ends("finished")]);
  const typesWith = async (checks?: boolean) => {
    const types: string[] = [];
    const topics = ["agent.steps", "memory.reviews", "agent.deliveries"];
    const onBatch = ({ topic, records }) => types.push(topic, ...records.map(({ event }) => event.type));
    await reading(address, { topics, checks, onEvent: undefined, onBatch });
    await until(() =>
      expect(types).toEqual(expect.arrayContaining([...topics, "RunEnded", "ReviewCompleted"])),
    );
    return types.filter((type) => !topics.includes(type)).sort();
  };
  expect(await typesWith()).toEqual(["ReviewCompleted", "RunEnded"]);
  expect(await typesWith(true)).toEqual([
    ...["ActionProposed", "CheckCompleted", "ProposalResolved"],
    ...["ReminderDelivered", "ReviewCompleted", "RunEnded"],
  ]);
});

describe.each(MODES)("on the %s log", (mode) => {
  test("reads from the start or from now, and says where each event is", async () => {
    const { log, address } = await newLog(mode);
    await log.publish([...ends("old"), status("run", "thinking")]);
    const places = [];
    const topics = ["agent.steps", "memory.mutations"];
    await reading(address, { topics, onEvent: ({ type }, place) => places.push({ type, ...place }) });
    const fresh = await reading(address, { from: "now" });
    await log.publish(ends("new"));

    const partition = log.partitionOf("run");
    await until(() => expect(fresh.seen).toEqual(["new"]));
    await until(() =>
      expect(places.toSorted((a, b) => a.type.localeCompare(b.type))).toEqual([
        { type: "RunEnded", topic: "agent.steps", partition, offset: 0 },
        { type: "RunEnded", topic: "agent.steps", partition, offset: 1 },
        { type: "StatusUpdated", topic: "memory.mutations", partition, offset: 0 },
      ]),
    );
    expect((await fresh.ends("agent.steps"))[partition]).toBe(2);
  });

  test("a group that stops in the middle of a batch resumes at the next event", async () => {
    const { log, address } = await newLog(mode);
    await log.publish(ends("a", "b", "c"));
    let finish: (() => void) | undefined;
    const first = await reading(address, {
      group: "mine",
      onEvent: () => new Promise<void>((resolve) => (finish = resolve)),
    });
    await until(() => expect(finish).toBeDefined());
    const stopped = first.stop();
    finish();
    await stopped;

    const second = await reading(address, { group: "mine" });
    await until(() => expect(second.seen).toEqual(["b", "c"]));
    expect(first.warnings).toEqual([]);
  });

  test("a handler that throws is reported, and gets that event again before any later one", async () => {
    const { log, address } = await newLog(mode);
    await log.publish(ends("a", "b", "c"));
    const tried = [];
    const { warnings } = await reading(address, {
      onEvent({ reason }) {
        if (tried.push(reason) <= 3 && reason === "b") throw new Error("the disk is full");
      },
    });
    await until(() => expect(tried).toEqual(["a", "b", "b", "b", "c"]));
    expect(warnings[0]).toMatch(/agent\.steps.*offset 1: Error: the disk is full\n +at /);
  });

  test("starts where a consumer's own positions say, and hands it batches", async () => {
    const { log, address } = await newLog(mode, 1);
    await log.publish(ends("a", "b", "c"));
    const batches = [];
    await reading(address, { from: () => 2, onEvent: undefined, onBatch: (batch) => batches.push(batch) });
    const records = [{ offset: 2, event: ended("run", "c") }];
    await until(() => expect(batches).toEqual([{ topic: "agent.steps", partition: 0, records, next: 3 }]));

    const { warnings, seen } = await reading(address, { from: () => undefined });
    await until(() => expect(warnings[0]).toContain("from() gave undefined, which is not an offset"));
    expect(seen).toEqual([]);
  });

  test("a group named after a service takes nothing from that service", async () => {
    const { log, address } = await newLog(mode);
    const theirs = [];
    const onBatch = ({ records }) => void theirs.push(...records);
    await log.consume({ topics: ["agent.steps"], group: "projector", from: "earliest", onBatch });
    const mine = await reading(address, { group: "projector" });
    await log.publish(["a", "b", "c", "d", "e", "f"].map((run) => ended(run, run)));
    await until(() => expect([theirs.length, mine.seen.length]).toEqual([6, 6]));
  });
});

test("a wrong folder is an error, and no log is made", async () => {
  const folder = scratch();
  await expect(reading({ data: folder })).rejects.toThrow(`There is no log at ${join(folder, "log.db")}.`);
  await expect(reading({ data: join(folder, "typo") })).rejects.toThrow("There is no log at");
  expect(existsSync(folder) && readdirSync(folder)).toEqual([]);
});

test.skipIf(!services)("a wrong prefix is an error, and no topic is made", async () => {
  const options = kafkaOptions();
  const { kafka, registry, prefix } = options;
  await expect(reading({ kafka, registry, prefix })).rejects.toThrow(`has no topic ${prefix}.agent.steps`);
  expect(await existsOnKafka(options)).toBe(false);
});

test.skipIf(!services)("says so when it passes over a record that it cannot read", async () => {
  const { log, address } = await newLog("kafka", 1);
  const other = stranger({ ...address, partitions: 1 });
  const producer = await other.producer();
  await producer.send({ topic: other.name("agent.steps"), messages: [{ key: "run", value: "junk" }] });
  await log.publish(ends("a"));
  const { seen, warnings } = await reading(address);
  await until(() =>
    expect([seen, warnings]).toEqual([["a"], [expect.stringContaining("Passed over offset 0")]]),
  );
});

test.each([
  [{ topics: ["agent.step"] }, "topics[0] must be one of"],
  [{ topics: [] }, "topics must name a topic"],
  [{ from: "latest" }, 'from must be "start", "now" or a function'],
  [{ group: "" }, "group must be 1 to 100"],
  [{ onEvent: undefined }, "give either onEvent or onBatch"],
  [{ groupId: "a" }, 'Unrecognized key: "groupId"'],
  [{ log: ".onbook" }, "log must be { data } or { kafka, registry }"],
  [{ log: { kafka: "127.0.0.1:1" } }, "log.registry must be an http"],
  [{ log: { kafka: "127.0.0.1:1", registry: "http://127.0.0.1:1", data: "a" } }, "log.data must be left out"],
])("refuses %j", async (options, message) => {
  await expect(reading({ data: "nowhere" }, options)).rejects.toThrow(message);
});
