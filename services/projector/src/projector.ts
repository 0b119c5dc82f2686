import { type Batch, deadLetter, type Log } from "@onbook/log";
import { type Context, messageOf, OnbookError, repeat, type Service } from "@onbook/service";
import { type Database, readOffsets, shortfall } from "@onbook/store";
import { Counter } from "prom-client";
import { isAheadOfLog } from "./ends.ts";
import { type FollowOptions, follow } from "./follow.ts";

const NAME = "projector";
const CHECK_EVERY_MS = 2000;

/** Keeps the tables up with the log. It reads every topic, so it is also the one that writes dead letters. */
export async function startProjector(
  { log, database }: { log: Log; database: Database },
  { logger, metrics, now }: Context,
): Promise<Service> {
  if (await isAheadOfLog(database, log)) {
    throw new OnbookError(
      `Schema ${database.schema} holds rows from beyond the end of this log. Check --kafka, --prefix and --database, or run onbook rebuild.`,
    );
  }
  const byTopic = { labelNames: ["topic"], registers: [metrics] };
  const projected = new Counter({
    name: "onbook_projected_events_total",
    help: "Events projected",
    ...byTopic,
  });
  const refused = new Counter({ name: "onbook_dead_letters_total", help: "Records refused", ...byTopic });

  const options: FollowOptions = {
    group: NAME,
    paced: true,
    async before(batch: Batch) {
      if (batch.refused.length === 0) return;
      const { topic, partition } = batch;
      for (const { offset, reason } of batch.refused) {
        logger.warn({ topic, partition, offset }, `Refused a record: ${reason}`);
      }
      if (topic === "onbook.dead-letters") return;
      await log.publish(batch.refused.map((refusal) => deadLetter(batch, refusal, NAME, now())));
    },
    after(batch) {
      projected.inc({ topic: batch.topic }, batch.records.length);
      refused.inc({ topic: batch.topic }, batch.refused.length);
    },
  };
  let follower = await follow(log, database, options);

  // After a crash of Postgres, a restore or a rebuild, the tables may be behind on a partition that has gone quiet.
  const check = repeat(
    CHECK_EVERY_MS,
    async () => {
      const read = follower.positions();
      if (shortfall(await readOffsets(database), read) === 0) return;
      logger.info("The tables are behind what was written to them. Reading on from their offsets.");
      await follower.stop();
      follower = await follow(log, database, options);
    },
    (error) => logger.warn(`Cannot read the projection's offsets: ${messageOf(error)}`),
  );
  return {
    async stop() {
      await check.stop();
      await follower.stop();
    },
  };
}
