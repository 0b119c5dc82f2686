import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import { services } from "../support/services.ts";
import { ended, hold, kafkaOptions, listening, openKafka, read, until } from "./support.ts";

const options = kafkaOptions({ partitions: 4 });
const partitionsOf = (holder) => holder.live().map(({ partition }) => partition);

async function untilShared(holders, counts: number[]) {
  await until(() => {
    expect(holders.map((holder) => holder.live().length).sort()).toEqual(counts);
    expect(holders.flatMap(partitionsOf).sort()).toEqual([0, 1, 2, 3]);
  });
}

describe.skipIf(!services)("a rebalance on Kafka", () => {
  test("ends only the leases of the partitions that move", async () => {
    const [group, context] = [randomUUID(), listening()];
    const join = async () => hold(await openKafka(options, context), group);
    const first = await join();
    await untilShared([first], [4]);
    const second = await join();
    await untilShared([first, second], [2, 2]);
    const before = [...first.live(), ...second.live()];

    const third = await join();
    await untilShared([first, second, third], [1, 1, 2]);
    const kept = before.filter(({ signal }) => !signal.aborted);
    expect(kept).toHaveLength(3);

    await third.stop();
    await untilShared([first, second], [2, 2]);
    for (const lease of kept) await lease.commit([], 0);
    // Four at first, two for the second member, and one each for the third's coming and going.
    expect([first, second, third].flatMap(({ leases }) => leases)).toHaveLength(8);
    expect(context.warnings).toEqual([]);
  });

  test("hands a consumer group each record once while members come and go", async () => {
    const [group, context] = [randomUUID(), listening()];
    const log = await openKafka(options);
    const join = async () => read(await openKafka(options, context), "agent.steps", { group });
    const sent: string[] = [];
    let sending = true;
    const traffic = (async () => {
      while (sending) await log.publish([ended(`run-${sent.length}`, `${sent.push(`${sent.length + 1}`)}`)]);
    })();

    const members = [];
    for (let count = 1; count <= 3; count++) {
      const member = await join();
      members.push(member);
      await until(() => expect(member.texts()).not.toEqual([]));
    }
    await members[0].stop();
    sending = false;
    await traffic;
    await until(() => expect(members.flatMap((member) => member.texts()).sort()).toEqual(sent.sort()));
    expect(context.warnings).toEqual([]);
  });

  test.each(["first", "last"])(
    "shares a group with a round-robin member, as 0.1.0's are, that joins %s",
    async (when) => {
      const group = randomUUID();
      const log = await openKafka(options);
      const closing = new AbortController();
      const old = new KafkaClient(options).open(closing.signal).consumer({
        ...{ groupId: `${options.prefix}.${group}`, heartbeatInterval: 100, maxWaitTimeInMs: 100 },
      });
      onTestFinished(() => old.disconnect().finally(() => closing.abort()));
      let theirs: number[] = [];
      old.on(old.events.GROUP_JOIN, ({ payload }) => {
        theirs = Object.values(payload.memberAssignment).flat();
      });
      const joinOld = async () => {
        await old.subscribe({ topics: [`${options.prefix}.agent.steps`] });
        await old.run({ autoCommit: false, eachBatch: async () => {} });
      };

      if (when === "first") await joinOld();
      const holder = await hold(log, group);
      if (when === "last") await joinOld();
      await until(() => {
        expect(theirs).toHaveLength(2);
        expect([...theirs, ...partitionsOf(holder)].sort()).toEqual([0, 1, 2, 3]);
      });
    },
  );
});
