import { once } from "node:events";
import { createServer } from "node:http";
import { startAnalytics } from "@onbook/analytics";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventsOf, fails, times } from "../../services/analytics/src/testing/moves.ts";
import { listening, until } from "../log/support.ts";
import { started } from "../support/events.ts";
import { services } from "../support/services.ts";
import { MODES, Stack } from "../support/stack.ts";
import { FINDINGS, forgotten, newLog, newTables, rowsOf } from "./support.ts";

const stuck = (run: string, error = "Error: no such table") =>
  eventsOf(run, ...times(3, fails("make", error)));

/** A webhook that gives these answers first, and then accepts. */
async function webhook(...statuses: number[]) {
  const accepted = [];
  const server = createServer(async (request, response) => {
    const alert = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const status = statuses.shift() ?? 200;
    if (status === 200) accepted.push(alert);
    response.writeHead(status, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const alertUrl = `http://127.0.0.1:${server.address().port}/hook/secret`;
  return { alertUrl, accepted, subjects: () => accepted.map((alert) => alert.runId ?? alert.pattern).sort() };
}

async function start(settings, log, database) {
  const context = listening();
  const service = await startAnalytics(settings, { log, database }, context);
  onTestFinished(() => service.stop());
  return { ...service, warnings: context.warnings };
}

describe.each(MODES)("on the %s log", (mode) => {
  test("alerts once, through a failing webhook, a restart, repeats and the loss of its tables", async () => {
    const [{ log, address }, database, hook] = [
      await newLog(mode),
      await newTables(),
      await webhook(500, 302),
    ];
    const first = await start(hook, address, database);
    const events = [...stuck("a"), ...stuck("b"), ...stuck("c"), ...stuck("gone", "Error: private")];
    await log.publish(events);
    const alerted = ["Error: no such table", "a", "b", "c", "gone"];
    await until(() => expect(hook.subjects()).toEqual(alerted));
    expect(first.warnings.join()).toMatch(/it answered 500.*it answered 302/);
    expect(first.warnings.join()).not.toContain("secret");
    await first.stop();

    await log.publish([...events, forgotten("gone")]);
    await start(hook, address, database);
    await until(async () => expect(await database.query("select from bi_loops")).toHaveLength(3));
    const before = await rowsOf(database, FINDINGS);

    await database.script("drop table analytics_loops, analytics_alerts cascade");
    await until(async () => expect(await rowsOf(database, FINDINGS)).toEqual(before));
    await log.publish(stuck("later"));
    await until(async () => {
      expect(hook.subjects()).toContain("later");
      expect(await database.query("select from analytics_alerts where due_at is not null")).toEqual([]);
    });
    expect(hook.subjects()).toEqual([...alerted, "later"]);
  });
});

test("starts again from empty tables when they come from another log", async () => {
  const database = await newTables();
  for (const runs of [["a", "b"], ["c"]]) {
    const { log, address } = await newLog("embedded", 1);
    await log.publish(runs.flatMap((run) => stuck(run)));
    const service = await start({}, address, database);
    const loops = () => database.query("select run_id from bi_loops order by 1");
    await until(async () => expect(await loops()).toEqual(runs.map((run_id) => ({ run_id }))));
    await service.stop();
  }
});

test("onbook up sends alerts to --alert-url, with labels and a link, and none for imports", async () => {
  const [stack, hook] = [Stack.forTest("embedded"), await webhook()];
  await stack.start("up", ["--alert-url", hook.alertUrl]);
  const live = (run, labels) => [started(run, { labels }), ...stuck(run)];
  const imported = (run) =>
    stuck(run).map((event) => (event.type === "StepObserved" ? { ...event, imported: true } : event));
  await stack.publish(["x", "y", "z"].flatMap(imported));
  await until(async () => expect((await stack.api("/failures")).failures).toMatchObject([{ runs: 3 }]));
  await stack.publish(live("a", { team: "build", shard: "1" }));
  const alert = {
    type: "loop",
    runId: "a",
    call: "make",
    error: "Error: no such table",
    repeats: 3,
    step: 4,
    labels: { team: "build", shard: "1" },
    url: `${stack.url}/runs/a?step=4`,
  };
  await until(() => expect(hook.accepted).toMatchObject([alert]));

  await stack.publish([...live("b", { team: "build", shard: "2" }), ...live("c", { team: "build" })]);
  await until(() => expect(hook.subjects()).toEqual(["Error: no such table", "a", "b", "c"]));
  const { runs, labels, url, failureId } = hook.accepted.find(({ type }) => type === "recurring_failure");
  expect([runs, labels, url]).toEqual([3, { team: "build" }, `${stack.url}/failures?failure=${failureId}`]);
});

test.skipIf(!services)("onbook analytics runs alone on a new prefix, and stops cleanly", async () => {
  const running = await Stack.forTest("kafka").start("analytics");
  const url = await running.urlOf("analytics");
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
  expect(await (await fetch(`${url}/metrics`)).text()).toContain("onbook_analysed_events_total");
  expect(await running.stop()).toBe(0);
});
