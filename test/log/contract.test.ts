import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { deadLetter, type Log, UnfitEventError } from "@onbook/log";
import { MAX_RECORD_BYTES, type Topic } from "@onbook/schemas";
import { describe, expect, test } from "vitest";
import { services } from "../support/services.ts";
import {
  ended,
  hold,
  kafkaOptions,
  openEmbedded,
  openKafka,
  read,
  scratch,
  status,
  textsOf,
  until,
} from "./support.ts";

/** Each call of the result opens the same log again, as another process would. */
type Fresh = () => () => Promise<Log>;

const embedded: Fresh = () => {
  const path = join(scratch(), "log.db");
  return () => openEmbedded(path, 2);
};

// Topics are slow to make, so these tests share one set, and each reads from where it found the log.
const shared = kafkaOptions({ partitions: 2 });
const kafka: Fresh = () => () => openKafka(shared);

for (const [name, fresh] of Object.entries({ embedded, kafka })) {
  describe.skipIf(name === "kafka" && !services)(`the ${name} log`, () => {
    async function given() {
      const open = fresh();
      const log = await open();
      const runOn = (partition: number) =>
        [..."abcdefgh"].find((id) => log.partitionOf(id) === partition) as string;
      const watch = async <T extends Topic>(topic: T, more = {}) => {
        const reader = await read(log, topic, { from: "latest", ...more });
        const sees = (texts: string[]) => until(() => expect(reader.texts()).toEqual(texts));
        return { ...reader, sees };
      };
      return { log, open, watch, a: runOn(0), b: runOn(1), group: randomUUID() };
    }

    test("gives events back whole, on their run's partition, in the order of the calls", async () => {
      const { log, watch, a } = await given();
      const [before = 0] = await log.ends("agent.steps");
      const reader = await watch("agent.steps");
      const events = Array.from({ length: 300 }, (_, n) => ended(a, `é\0🙂 ${n}`));
      const calls = [];
      for (const [n, event] of events.entries()) {
        calls.push(log.publish([event]));
        if (n % 20 === 0) await new Promise(setImmediate);
      }
      await Promise.all(calls);
      await reader.sees(events.map(({ reason }) => reason));
      expect(reader.batches.flatMap(({ records }) => records)).toEqual(
        events.map((event, n) => ({ offset: before + n, event })),
      );
      expect(reader.batches.at(-1)).toMatchObject({ partition: 0, next: (await log.ends("agent.steps"))[0] });
    });

    test("reads from the earliest, the latest, or where the consumer says", async () => {
      const { log, open, watch, a } = await given();
      await log.publish([ended(a, "old"), ended(a, "recent")]);
      const [end = 0, other = 0] = await log.ends("agent.steps");
      const latest = await watch("agent.steps");
      const own = await watch("agent.steps", { from: async (_: Topic, p: number) => (p ? other : end - 1) });
      await (await open()).publish([ended(a, "new")]);
      await latest.sees(["new"]);
      await own.sees(["recent", "new"]);
      const earliest = await read(log, "agent.steps");
      expect(await earliest.caughtUp()).toEqual(expect.arrayContaining(["old", "recent", "new"]));
    });

    test("writes nothing of a call that holds an unfit event", async () => {
      const { log, a } = await given();
      const before = await log.ends("agent.steps");
      const unfit = [
        ended(a, "x".repeat(MAX_RECORD_BYTES)),
        ended("", "x"),
        { ...ended(a, "x"), at: "noon" },
      ];
      for (const event of unfit) {
        await expect(log.publish([ended(a, "fine"), event as never])).rejects.toThrow(UnfitEventError);
      }
      expect(await log.ends("agent.steps")).toEqual(before);
    });

    test("takes many of the largest events in one call, and a dead letter that is larger still", async () => {
      const { log, watch, a } = await given();
      const mutations = await watch("memory.mutations");
      const letters = await watch("onbook.dead-letters");
      const refusal = {
        offset: 7,
        reason: "too large",
        key: Buffer.from(a),
        value: Buffer.alloc(3_000_000, 1),
      };
      const letter = deadLetter({ topic: "agent.steps", partition: 0 }, refusal, "test", 1);
      await log.publish([...[..."1234"].map((n) => status(a, n.repeat(MAX_RECORD_BYTES - 50))), letter]);
      await until(() => expect(mutations.texts().map((text) => text?.[0])).toEqual([..."1234"]));
      await letters.sees(["too large"]);
      expect(refusal.value.equals(letters.batches[0]?.records[0]?.event.value as Buffer)).toBe(true);
    });

    test("hands over a batch again after its handler throws, even a TypeError", async () => {
      const { log, watch, a } = await given();
      let calls = 0;
      const reader = await watch("agent.steps", {
        onBatch() {
          if (++calls < 3) throw new TypeError("not yet");
        },
      });
      await log.publish([ended(a, "once")]);
      await reader.sees(["once"]);
    });

    test("lets no slow partition delay another, and then catches it up in one batch", async () => {
      const { log, watch, a, b } = await given();
      let release: (() => void) | undefined;
      const reader = await watch("agent.steps", {
        onBatch: ({ partition }: { partition: number }) =>
          partition === 0 && !release ? new Promise<void>((resolve) => (release = resolve)) : undefined,
      });
      await log.publish([ended(a, "slow")]);
      await until(() => expect(release).toBeDefined());
      for (const text of "123") await log.publish([ended(a, text)]);
      for (const [n, text] of ["quick", "quicker"].entries()) {
        await log.publish([ended(b, text)]);
        await until(() => expect(reader.texts()[n]).toBe(text));
      }
      release?.();
      await reader.sees(["quick", "quicker", "slow", ..."123"]);
      expect(textsOf(reader.batches.slice(-1))).toEqual([..."123"]);
    });

    test("resumes a group where it stopped", async () => {
      const { log, open, watch, a, group } = await given();
      const first = await watch("agent.steps", { group });
      await log.publish([ended(a, "1")]);
      await first.sees(["1"]);
      await first.stop();
      await log.publish([ended(a, "2")]);
      const second = await read(await open(), "agent.steps", { group, from: "latest" });
      await until(() => expect(second.texts()).toEqual(["2"]));
    });

    test("commits a lease's events with its offset, and starts the next lease there", async () => {
      const { log, open, watch, a, group } = await given();
      const outputs = await watch("memory.mutations");
      const [start = 0] = await log.ends("agent.steps");
      await log.publish([ended(a, "done"), ended(a, "to do")]);
      const first = await hold(log, group);
      const lease = await first.on(0);
      for (let n = 0; n < 5; n++) expect(await lease.commit([], start)).toEqual({});
      const ends = await lease.commit([status(a, "1"), status(a, "2")], start + 1);
      await outputs.sees(["1", "2"]);
      const last = outputs.batches.flatMap(({ records }) => records).at(-1);
      expect(ends).toEqual({ "memory.mutations": Number(last?.offset) + 1 });
      await until(async () =>
        expect(outputs.batches.at(-1)?.next).toBe((await log.ends("memory.mutations"))[0]),
      );

      await first.stop();
      expect(lease.signal.aborted).toBe(true);
      await expect(lease.commit([status(a, "late")], start + 2)).rejects.toThrow("lost");
      const next = await (await hold(await open(), group)).on(0);
      await until(() => expect(textsOf(next.batches)).toEqual(["to do"]));
    });

    test("replaces a lease whose commit failed, with nothing of that commit written", async () => {
      const { log, watch, a, b, group } = await given();
      const outputs = await watch("memory.mutations");
      const holder = await hold(log, group);
      const lease = await holder.on(0);
      await expect(lease.commit([status(a, "half"), status(b, "misplaced")], 0)).rejects.toThrow(
        "partition 1",
      );
      expect(lease.signal.aborted).toBe(true);
      await (await holder.on(0)).commit([status(a, "whole")], 0);
      await outputs.sees(["whole"]);
    });

    test("holds batches back while a lease is paused", async () => {
      const { log, a, b, group } = await given();
      const holder = await hold(log, group);
      const [paused, running] = [await holder.on(0), await holder.on(1)];
      paused.pause();
      await log.publish([ended(a, group)]);
      await log.publish([ended(b, group)]);
      await until(() => expect(textsOf(running.batches)).toContain(group));
      expect(textsOf(paused.batches)).not.toContain(group);
      paused.resume();
      await until(() => expect(textsOf(paused.batches)).toContain(group));
    });

    test("gives each partition one holder as members come and go", async () => {
      const { log, open, group } = await given();
      const first = await hold(log, group);
      const old = [await first.on(0), await first.on(1)];
      const second = await hold(await open(), group);
      await until(() => {
        expect(second.live()).not.toEqual([]);
        expect([...first.live(), ...second.live()].map(({ partition }) => partition).sort()).toEqual([0, 1]);
      });
      const moved = old.filter((lease) =>
        second.live().some(({ partition }) => partition === lease.partition),
      );
      expect(moved).toHaveLength(name === "kafka" ? 1 : 2);
      for (const lease of moved) await expect(lease.commit([], 0)).rejects.toThrow();
      await second.stop();
      await until(() => expect(first.live()).toHaveLength(2));
    });

    test("finishes what was published before it closed, and refuses what comes after", async () => {
      const { log, open, a } = await given();
      const reader = await read(await open(), "agent.steps", { from: "latest" });
      await Promise.all([log.publish([ended(a, "last")]), log.close()]);
      await until(() => expect(reader.texts()).toEqual(["last"]));
      await expect(log.publish([ended(a, "late")])).rejects.toThrow("closed");
    });
  });
}
