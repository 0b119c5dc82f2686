import { launch } from "@onbook/infra";
import { expect, onTestFinished, test } from "vitest";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import { hold, openKafka, read, status, until } from "../log/support.ts";
import { canLaunch } from "../support/launcher.ts";
import { loseMarker, openTransactions } from "./segments.ts";

const TOPIC = "memory.mutations";

test.skipIf(!canLaunch)(
  "a transaction whose marker the broker lost is ended as it was decided, by the partition's next holder",
  async () => {
    const stack = await launch({ quickStart: true });
    onTestFinished(() => stack.stop());
    const options = { ...stack.addresses, partitions: 2 };
    const log = await openKafka(options);
    const runOn = (partition: number) =>
      [..."abcdefgh"].find((id) => log.partitionOf(id) === partition) as string;

    const first = await hold(log, "coach");
    await (await first.on(0)).commit([status(runOn(0), "committed")]);
    await first.on(1);
    await first.stop();
    const connected = new AbortController();
    const producer = await new KafkaClient(options).producer(connected.signal, "coach-1");
    const doomed = await producer.transaction();
    await doomed.send({ topic: TOPIC, messages: [{ partition: 1, value: "aborted" }] });
    await doomed.abort();
    connected.abort();
    await until(() => expect(openTransactions(stack, TOPIC, 2)).toEqual([]));
    // This also gives the coordinator time to record both as complete, after which it writes no marker again.
    await expect((await read(log, TOPIC)).caughtUp()).resolves.toEqual(["committed"]);
    await log.close();

    await stack.brokers[0].kill();
    for (const partition of [0, 1]) loseMarker(stack, TOPIC, partition);
    await stack.brokers[0].start();

    const again = await until(() => openKafka(options));
    const reader = await read(again, TOPIC);
    expect(openTransactions(stack, TOPIC, 2)).toHaveLength(2);
    await hold(again, "coach");
    await until(() => expect(openTransactions(stack, TOPIC, 2)).toEqual([]));
    expect(await reader.caughtUp()).toEqual(["committed"]);
    expect(reader.refused()).toEqual([]);
  },
  300_000,
);
