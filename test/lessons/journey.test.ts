import { expect, onTestFinished, test } from "vitest";
import { tablesOf } from "../support/log.ts";
import { filesHolding } from "../support/search-bytes.ts";
import { eventually, MODES, onbook, Stack } from "../support/stack.ts";
import { ADMIN, consoleTokenOf, startCompany } from "../teams/company.ts";
import { missingProgram, remedied, teachingRuns } from "./runs.ts";

const [RED, BLUE] = ["red", "blue"].map(consoleTokenOf) as [string, string];
/** It repeats no three characters, so the search finds it through Postgres's compression. */
const PROGRAM = "zqxvkjwpyh";

test.skipIf(!MODES.includes("kafka"))(
  "on Kafka a lesson is learned, tried, approved and cited within its team, survives a rebuild, and is forgotten",
  async () => {
    const company = await startCompany({ memoryModel: "rules", memoryUrl: undefined, arm: "selective" });
    onTestFinished(company.stop);
    const get = async (token: string, path: string) => (await company.api(token, path)).json;
    const cli = async (token: string, ...args: string[]) => {
      const { code, stdout, stderr } = await onbook([...args, "--url", company.stack.url, "--token", token]);
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    };
    const publish = async (token: string, events: { runId: string }[]) => {
      const { offsets } = (await company.api(token, "/events", { events })).json;
      const runs = [...new Set(events.map(({ runId }) => runId))];
      await eventually(async () =>
        expect((await company.api(token, "/progress", { runs, offsets })).json).toMatchObject({
          projected: true,
          runs: runs.map(() => ({ settled: true })),
        }),
      );
    };
    const reviewAfterFailure = async (token: string, runId: string) => {
      await publish(token, missingProgram(runId, PROGRAM));
      return (await get(token, `/runs/${runId}/reviews`)).reviews.at(-1);
    };

    await publish(RED, teachingRuns("early", PROGRAM));
    const { id, ...proposed } = await eventually(async () => {
      const { lessons } = await get(RED, "/lessons?state=proposed");
      const remedies = lessons.filter(({ remedy }) => remedy === "cksum");
      expect(remedies).toHaveLength(1);
      return remedies[0];
    });
    expect(proposed).toMatchObject({ source: "learned", team: "red", agentKind: "releaser", tasks: 3 });
    expect((await get(RED, `/lessons/${id}`)).evidence.map(({ runId }) => runId).sort()).toEqual([
      "early-1",
      "early-2",
      "early-3",
    ]);
    expect(await reviewAfterFailure(RED, "unapproved")).toMatchObject({ verdict: "silent", lessonsSeen: [] });
    expect(await reviewAfterFailure(BLUE, "blue-before")).toMatchObject({ verdict: "silent" });
    expect(await cli(RED, "lessons", "try", id)).toMatch(
      /Read 4 runs.*spoken 4 times in 4 runs, of which 3 taught it.*2 of the 2 that passed, and 1 of the 1 that failed/s,
    );

    for (const action of ["approve", "retire", "widen"])
      expect((await company.api(BLUE, `/lessons/${id}/${action}`, {})).status).toBe(404);
    for (const path of [id, `${id}/trial`])
      expect((await company.api(BLUE, `/lessons/${path}`)).status).toBe(404);
    expect(await get(BLUE, "/lessons")).toMatchObject({ lessons: [], totals: { proposed: 0 } });
    expect(JSON.parse(await cli(RED, "lessons", "approve", id, "--json"))).toMatchObject({
      state: "active",
      approvedBy: "red",
    });

    // The coach reads the approval by itself, and nothing says when it has.
    let tries = 0;
    const reminded = await eventually(async () => {
      const review = await reviewAfterFailure(RED, `later-${++tries}`);
      expect(review).toMatchObject({ verdict: "reminded", cites: [id], lessonsSeen: [id] });
      return review;
    });
    expect(reminded.reminder).toContain("cksum");
    expect(await reviewAfterFailure(BLUE, "blue-after")).toMatchObject({
      verdict: "silent",
      lessonsSeen: [],
    });

    const before = await get(RED, `/lessons/${id}`);
    expect(before.uses).toMatchObject([{ runId: `later-${tries}`, kind: "reminder" }]);
    expect((await company.api(ADMIN, "/rebuild", {})).text).toContain('"report"');
    expect(await get(RED, `/lessons/${id}`)).toEqual(before);

    expect(await cli(RED, "forget", "early-1")).toContain(
      `Took back lesson ${id}, which had too little evidence left. Reminders that quoted it stay in later-${tries}.`,
    );
    expect(await get(RED, `/lessons/${id}`)).toMatchObject({
      state: "retired",
      retirement: { reason: "withdrawn" },
      content: "[forgotten]",
      tasks: 2,
    });
    const rows = await (await tablesOf(company.stack)).query(
      "select lessons::text as row from lessons where id = $1",
      [id],
    );
    expect(rows[0].row).not.toMatch(new RegExp(`${PROGRAM}|cksum|early-1`));
    expect((await company.api(RED, `/lessons/${id}/approve`, {})).status).toBe(409);
    await eventually(async () =>
      expect((await reviewAfterFailure(RED, `later-${++tries}`)).lessonsSeen).toEqual([]),
    );
  },
  240_000,
);

test("embedded, a lesson outlives one run of four, and then leaves every file with the rest", async () => {
  const stack = Stack.forTest("embedded");
  await stack.start("up", ["--memory-model", "rules"]);
  await stack.publish([
    ...teachingRuns("run", PROGRAM),
    ...missingProgram("run-4", PROGRAM),
    ...remedied("run-4", 1),
  ]);
  const { id } = await eventually(async () => {
    const { lessons } = await stack.api("/lessons?state=proposed");
    const remedy = lessons[0];
    expect(remedy).toMatchObject({ tasks: 4, content: expect.stringContaining(PROGRAM) });
    return remedy;
  });
  await stack.api(`/lessons/${id}/approve`, {});
  const first = await stack.api("/runs/run-4/forget", { wait: true });
  expect([first.lessons.includes(id), first.erasure.lessons]).toEqual([true, []]);
  expect(await stack.api(`/lessons/${id}`)).toMatchObject({ state: "active", tasks: 3 });

  expect(filesHolding(stack.data, PROGRAM)).not.toEqual([]);
  const rest = await stack.api("/forget", { labels: { agent: "releaser" }, wait: true });
  expect(rest.erasure.lessons).toContainEqual({ id, remindedRuns: [] });
  expect(filesHolding(stack.data, PROGRAM)).toEqual([]);
  expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
}, 240_000);
