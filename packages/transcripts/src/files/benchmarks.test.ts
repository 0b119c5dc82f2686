import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { filesIn } from "./find.ts";
import { folder, read, save } from "./testing/reading.ts";
import { chat, DOCUMENTS, TASK, trajectory } from "./testing/samples.ts";

test.each(["tau-bench", "tau2"])("%s gives a task key, a domain and an outcome", async (format) => {
  const { all } = await read(DOCUMENTS[format]);
  expect(all("RunStarted")).toMatchObject([
    { taskKey: "airline/7", labels: { domain: "airline", trial: "0" } },
  ]);
  expect(all("OutcomeReported")).toMatchObject([{ reward: 1 }]);
});

test("an episode that crashed before its first step still counts as a failure", async () => {
  const episodes = [
    { task_id: 1, trial: 0, reward: 1, traj: chat },
    { task_id: 2, trial: 0, reward: 0, traj: [] },
  ];
  const { all } = await read(episodes);
  expect(all("RunStarted").map(({ taskKey }) => taskKey)).toEqual(["airline/1", "airline/2"]);
  expect(all("OutcomeReported").map(({ reward }) => reward)).toEqual([1, 0]);
});

test("an embedded trajectory is a child run", async () => {
  const { all } = await read(
    trajectory({ subagent_trajectories: [trajectory({ trajectory_id: "helper" })] }),
  );
  expect(all("RunStarted")).toMatchObject([
    { runId: "build" },
    { runId: "build:helper", parentRunId: "build" },
  ]);
});

test("copied context is no step, and Terminus's prompt gives its task", async () => {
  const prompt = `Answer in JSON.\nTask Description:\n${TASK}\nCurrent terminal state:\n$`;
  const steps = [
    { source: "user", message: prompt, is_copied_context: true },
    { source: "agent", message: "Earlier.", is_copied_context: true },
    { source: "agent", message: "Now." },
  ];
  const { all } = await read(trajectory({ steps }));
  expect(all("RunStarted")).toMatchObject([{ task: TASK, policy: "Answer in JSON." }]);
  expect(all("StepActed")).toMatchObject([{ text: "Now." }]);
});

const result = { trial_name: "app__x1", task_name: "app", verifier_result: { rewards: { reward: 0.5 } } };

test("a Harbor trial gives its name, task and reward, and a continuation forks from it", async () => {
  save("trial/result.json", result);
  const first = await read(trajectory(), "trial/agent/trajectory.json");
  expect(first.all("RunStarted")).toMatchObject([{ runId: "app__x1", taskKey: "app" }]);
  expect(first.all("OutcomeReported")).toMatchObject([{ reward: 0.5 }]);

  const agent = { name: "builder", extra: { continuation_index: 1 } };
  const second = await read(trajectory({ agent }), "trial/agent/trajectory.cont-1.json");
  expect(second.all("RunStarted")).toMatchObject([
    { runId: "app__x1-cont-1", forkedFrom: { runId: "app__x1" } },
  ]);
  expect(second.all("OutcomeReported")).toEqual([]);
});

test("a damaged result is reported, so that no reward is lost in silence", async () => {
  save("cut/result.json", "{");
  const { fault } = await read(trajectory(), "cut/agent/trajectory.json");
  expect(fault).toMatchObject({
    kind: "damaged",
    message: expect.stringContaining("result.json, cannot be read"),
  });
});

test("a folder gives runs before what follows from them, and a trial only once", async () => {
  const wanted = [
    "session.jsonl",
    "a/agent/trajectory.json",
    "a/agent/trajectory.cont-2.json",
    "a/agent/trajectory.cont-10.json",
    "session/subagents/agent-1.jsonl",
  ];
  for (const name of [...wanted, "a/result.json", "a/agent/sessions/own.jsonl", ".git/x"])
    save(`job/${name}`, {});
  const job = join(folder, "job");
  symlinkSync(job, join(job, "loop"));
  const found = [];
  for await (const path of filesIn(job)) found.push(relative(job, path));
  expect(found).toEqual(wanted);
});
