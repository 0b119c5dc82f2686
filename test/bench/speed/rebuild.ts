import assert from "node:assert/strict";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { prefixed } from "@onbook/log";
import type { Database } from "@onbook/store";
import avro from "avsc";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { consumeAll } from "../../../packages/log/bench/bare.ts";
import { PREFER_LZ4 } from "../../../packages/store/src/postgres.ts";
import { atLeast, printTable, type Target } from "./report.ts";
import type { Rig } from "./rig.ts";
import { madeRuns, publishHistory } from "./steps.ts";
import { printUsage, Usage } from "./usage.ts";

/** At three and a half events a step, these make a million. */
const [RUNS, STEPS] = [14_286, 20];
const TOPICS = ["agent.steps", "memory.mutations", "memory.reviews"] as const;

/** Each event as JSON in one table with no index, by one COPY that Postgres works on while the next are decoded. */
async function copyAll(rig: Rig, table: string, count: number): Promise<number> {
  const { kafka, registry, database } = rig.ground.addresses;
  const client = new pg.Client(database);
  await client.connect();
  rig.defer(() => client.end());
  await client.query(PREFER_LZ4);
  await client.query(`create table ${table} (run_id text, log_offset bigint, event json)`);
  const copy = client.query(copyFrom(`copy ${table} from stdin`));
  const copied = finished(copy);
  copied.catch(() => {});
  const types = new Map<number, avro.Type>();
  const typeOf = async (id: number): Promise<avro.Type> => {
    const { schema } = await (await fetch(`${registry}/schemas/ids/${id}`)).json();
    return types.set(id, avro.Type.forSchema(JSON.parse(schema))).get(id) as avro.Type;
  };

  const topics = TOPICS.map((topic) => prefixed(rig.prefix, topic));
  let bytes = 0;
  await consumeAll(kafka, topics, count, async (messages) => {
    let rows = "";
    for (const { offset, value } of messages) {
      const id = value.readInt32BE(1);
      const event = (types.get(id) ?? (await typeOf(id))).decode(value, 5).value;
      rows += `${event.runId}\t${offset}\t${JSON.stringify(event).replaceAll("\\", "\\\\")}\n`;
      bytes += value.length;
    }
    if (!copy.write(rows)) await once(copy, "drain");
  });
  copy.end();
  await copied;
  assert.equal(copy.rowCount, count);
  return bytes;
}

async function tableBytes(database: Database): Promise<number> {
  const [{ bytes }] = await database.query<{ bytes: number }>(
    "select sum(pg_total_relation_size(oid)) as bytes from pg_class where relkind = 'r' and relnamespace = $1::regnamespace",
    [database.schema],
  );
  return bytes;
}

/** The whole of `onbook rebuild`, from the start of its process to its end, beside a bare copy of the same events. */
export async function rebuild(rig: Rig): Promise<Target[]> {
  const { log, database } = await rig.open();
  const runs = madeRuns("run", rig.sized(RUNS));
  const steps = runs.length * STEPS;
  const count = await publishHistory(log, runs, STEPS);
  const [bare, ours] = [new Usage(), new Usage()];

  await database.script("checkpoint");
  const logBytes = await bare.during(rig.pids({}), () => copyAll(rig, `${database.schema}.copied`, count));
  await database.script("drop table copied");
  await database.script("checkpoint");
  const rebuild = rig.onbook("rebuild", "--json");
  assert.equal(await ours.during(rig.pids({ rebuild }), () => rebuild.exited, "rebuild"), 0);

  const [{ rows }] = await database.query<{ rows: number }>(
    `select ${["runs", "steps", "actions", "mutations", "reviews"].map((table) => `(select count(*) from ${table})`).join(" + ")} as rows`,
  );
  assert.equal(rows, count, "every event has its row");
  const rate = ({ elapsedMs }: Usage): number => (count / elapsedMs) * 1000;
  const cases: [string, Usage, number][] = [
    ["bare copy", bare, count / 1000],
    ["Onbook", ours, count / 1000],
  ];
  printTable(
    cases.map(([by, usage]) => ({
      by,
      events: count,
      seconds: usage.elapsedMs / 1000,
      "a second": rate(usage),
    })),
  );
  printUsage("for 1,000 events", cases);
  printTable([
    {
      "bytes a step in Kafka's values": logBytes / steps,
      "in Postgres": (await tableBytes(database)) / steps,
    },
  ]);
  return [atLeast(0.7, "rebuild: events a second", rate(ours), rate(bare))];
}
