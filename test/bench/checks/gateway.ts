import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { atLeast, atMost, median, printTable, quantile, type Target } from "../speed/report.ts";
import type { Rig } from "../speed/rig.ts";
import { type LabelledRun, readTable } from "./labelled.ts";
import { completion, Playback, type Played, serve } from "./playback.ts";
import { reportRules } from "./rules.ts";

const RUNS_AT_ONCE = 16;
const AGENT_MS = 50;
const MEMORY_MODEL_MS = 10 * AGENT_MS;
/** Long enough for the markers of the last transaction to be written, so each check finds the system at rest. */
const REST_MS = 40;
const TIMED_RUNS = 60;
const NO_LIMIT = "1000000000000";

const isWrite = ({ step }: Played): boolean => step.labels.length > 0;

/** `count` runs from all over the list. */
function spread(runs: LabelledRun[], count: number): LabelledRun[] {
  const length = Math.min(count, runs.length);
  return Array.from({ length }, (_, index) => runs[Math.floor((index * runs.length) / length)]);
}

async function start(rig: Rig, coach: string[]): Promise<{ playback: Playback; gateway: Gateways }> {
  const [playback] = await Promise.all([
    Playback.start(rig),
    rig.service("coach", ...coach),
    rig.service("projector"),
  ]);
  const gateway: Gateways = async (...flags) =>
    (await rig.service("gateway", "--openai-upstream", playback.url, ...flags)).url;
  return { playback, gateway };
}
type Gateways = (...flags: string[]) => Promise<string>;

async function playAll(
  runs: LabelledRun[],
  play: (run: LabelledRun) => Promise<Played[]>,
): Promise<Played[]> {
  return (await new PQueue({ concurrency: RUNS_AT_ONCE }).addAll(runs.map((run) => () => play(run)))).flat();
}

/** An objection is counted where the provider was called twice. */
export async function rulesThroughGateway(rig: Rig, all: LabelledRun[]): Promise<Target[]> {
  await rig.open();
  const { playback, gateway } = await start(rig, ["--memory-model", "rules"]);
  const url = await gateway();
  const runs = spread(all, rig.sized(all.length));
  const played = await playAll(runs, (run) => playback.play(url, run, "rules", 0));
  return reportRules(runs, new Set(played.filter((call) => call.providerCalls > 1).map((call) => call.step)));
}

/** A write counts as checked if the gateway had the check's answer, and the agent waited as long as the model takes. */
export async function slowModel(rig: Rig, all: LabelledRun[], folder: string): Promise<Target[]> {
  const { database, projected } = await rig.open();
  const model = await serve(rig, async (request, response) => {
    await Promise.all([text(request), sleep(MEMORY_MODEL_MS)]);
    response.setHeader("content-type", "application/json");
    response.end(completion({ role: "assistant", content: "<no_intervention/>" }));
  });
  const { playback, gateway } = await start(rig, [
    ...["--memory-model", "openai:slow", "--memory-url", model, "--context-tokens", "200000"],
    ...["--daily-tokens", NO_LIMIT, "--tokens-per-minute", NO_LIMIT],
  ]);
  const url = await gateway();
  const played = await playAll(spread(all, rig.sized(all.length)), (run) =>
    playback.play(url, run, "slow", AGENT_MS),
  );
  // The gateway publishes a resolution after it has answered.
  await sleep(1000);
  await projected();

  const rows = await database.query<{ call: string; reason: string }>(
    `select run_id || ' ' || (tool_calls->0->>'id') as call, resolution_reason as reason from bi_checks where held`,
  );
  const held = new Map(rows.map(({ call, reason }) => [call, reason]));
  const heldAs = ({ runId, step }: Played): string | null | undefined =>
    held.get(`${runId} ${step.action.toolCalls[0].id}`);
  const readTools = readTable(folder, "tools.tsv").flatMap(({ tool, kind }) => (kind === "read" ? tool : []));
  const reads = played.filter(
    ({ step: { action } }) =>
      action.toolCalls.length > 0 && action.toolCalls.every(({ name }) => readTools.includes(name)),
  );
  const writes = played.filter(isWrite);
  const checked = writes.filter(
    (call) => heldAs(call) === "silent" && call.fromProvider >= MEMORY_MODEL_MS - 1,
  );
  return [
    atLeast(1, "replies with a write, checked before the agent had them", checked.length, writes.length),
    atMost(
      0,
      "reads that were held",
      reads.filter((call) => heldAs(call) !== undefined).length,
      reads.length,
    ),
  ];
}

/** One call at a time. Each figure and its baseline come from the same gateway, in turns. */
export async function latency(rig: Rig, all: LabelledRun[]): Promise<Target[]> {
  await rig.open();
  const { playback, gateway } = await start(rig, ["--memory-model", "rules"]);
  const byLabel = JSON.stringify([{ labels: { as: "never" }, settings: { check: "never" } }]);
  const waiting = await gateway("--wait", "always");
  const passing = await gateway("--wait", "never", "--check", "auto", "--by-label", byLabel);
  const runs = spread(
    all.filter((run) => run.steps.some((step) => step.labels.length > 0)),
    rig.sized(TIMED_RUNS),
  );
  for (const url of [waiting, passing])
    await playAll(runs, (run) => playback.play(url, run, `warm${url.slice(-5)}`, 0));

  const calls = { waiting: [] as Played[], auto: [] as Played[], never: [] as Played[] };
  for (const [index, run] of runs.entries()) {
    calls.waiting.push(...(await playback.play(waiting, run, "waiting", REST_MS)));
    for (const as of index % 2 === 0 ? (["auto", "never"] as const) : (["never", "auto"] as const))
      calls[as].push(...(await playback.play(passing, run, as, REST_MS)));
  }
  const unchecked = (played: Played[]): number[] =>
    played.filter((call) => !isWrite(call)).map((call) => call.toProvider + call.fromProvider);
  const times = {
    "step to verdict": calls.waiting.map((call) => call.toProvider),
    "check by rules": calls.waiting
      .filter((call) => isWrite(call) && call.providerCalls === 1)
      .map((call) => call.fromProvider),
    "no write, --check never": unchecked(calls.never),
    "no write, --check auto": unchecked(calls.auto),
  };
  printTable(
    Object.entries(times).map(([what, ms]) => ({
      what,
      "median ms": median(ms),
      "p90 ms": quantile(ms, 0.9),
      calls: ms.length,
    })),
  );
  const [verdict, check, never, auto] = Object.values(times).map(median);
  return [
    atMost(1.25, "a check by rules, against a step to verdict: median ms", check, verdict),
    atMost(1.05, "a reply that is not checked, against --check never: median ms", auto, never),
  ];
}
