// What operators do to runs under way. Each scene is played again and again, beside the ordinary agents.
import { type Call, isOrdinary, lessonWord, type Search, secretOf, wasWithheld } from "../history.ts";
import { importRun } from "./imports.ts";
import { Run, type RunOptions } from "./run.ts";
import type { Stage } from "./stage.ts";

/** Quick, so that calls meet the moments at which an order takes effect. */
const PACE_MS = 400;
/** The most steps that an agent takes while it waits for something, which keeps its run short. */
const MOST_STEPS = 12;

export interface Scene extends Stage {
  /** Counts the plays of this scene from 1. */
  number: number;
  team: string | null;
  otherTeam: string | null;
  /** The name of a new agent. */
  nextName(): string;
}

function newRun(scene: Scene, options: Partial<RunOptions> = {}): Run {
  const name = scene.nextName();
  return new Run(scene, name, { team: scene.team, runId: name, paceMs: PACE_MS, ...options });
}

/** The agent carries on while its operator is at the console. */
async function meanwhile<T>(ordering: Promise<T>, step: () => Promise<Call | null>): Promise<T> {
  let isDone = false;
  void ordering.then(() => {
    isDone = true;
  });
  for (let left = MOST_STEPS / 2; left > 0 && !isDone && (await step()); left--);
  return ordering;
}

/** Calls until one fits, and then `more` times. If none fits the pauses grow, so that some fall after any deadline. */
async function callUntil(
  scene: Scene,
  step: () => Promise<Call | null>,
  fits: (call: Call) => unknown,
  more: number,
): Promise<void> {
  for (let tries = 0; tries < MOST_STEPS && (await scene.rest(tries * PACE_MS)); tries++) {
    const call = await step();
    if (!call || fits(call)) break;
  }
  for (let left = more; left > 0 && (await step()); left--);
}

export async function stopAndResume(scene: Scene): Promise<void> {
  const { operator, team } = scene;
  const run = newRun(scene);
  const [subject, path, step] = [run.name, `/runs/${run.name}/stop`, () => run.step()];
  if (!(await run.steps(1))) return;
  // Only the fleet's token can stop a run while Postgres is down.
  const token = run.random.pick([team, null]);
  const stops = async (): Promise<boolean> => (await operator.ask(token, "POST", path)).body?.projected;
  if (!(await meanwhile(operator.order({ kind: "stop", subject, team }, stops), step))) return;
  await callUntil(scene, step, (call) => call.refusedBy, run.random.between(4, 30));
  const resumes = async (): Promise<boolean> => {
    const { status, body } = await operator.ask(token, "DELETE", path);
    return body?.projected || status === 409;
  };
  if (scene.stopped.aborted) return;
  await meanwhile(operator.order({ kind: "resume", subject, team }, resumes), step);
  await callUntil(scene, step, (call) => call.replyId, 2);
}

export async function searchFor(
  { site, history }: Pick<Stage, "site" | "history">,
  agent: string,
  when: Search["when"],
): Promise<true> {
  history.searches.push({ agent, when, places: await site.placesOf(secretOf(agent)) });
  return true;
}

export async function forgetRun(scene: Scene): Promise<void> {
  const { operator, team } = scene;
  const run = newRun(scene, { isSecret: true });
  const search = (when: Search["when"]): Promise<unknown> =>
    operator.persist(() => searchFor(scene, run.name, when).catch(() => false));
  if (!(await run.steps(run.random.between(2, 5))) || !(await operator.findRun(team, run.name))) return;
  await search("before");
  // A label finds no run once it is forgotten, so a second attempt names the run.
  let isByLabel = run.random.chance(50);
  const forgets = (): Promise<boolean> => {
    if (!isByLabel) return operator.forgets(null, `/runs/${run.name}/forget`);
    isByLabel = false;
    return operator.forgets(team, "/forget", { labels: { customer: run.name } });
  };
  const forgetting = operator.order({ kind: "forget", subject: run.name, team }, forgets);
  if (!(await meanwhile(forgetting, () => run.step()))) return;
  await Promise.all([search("when forget had returned"), run.steps(4)]);
}

/** Writes an enforced lesson, and one that is only advice. The next team's agent makes the forbidden call as well. */
export async function enforceAndRetire(scene: Scene): Promise<void> {
  const { operator, team, otherTeam, number } = scene;
  const [word, advice] = [lessonWord(3 * number), lessonWord(3 * number + 1)];
  const write = (kind: "write" | "enforce", subject: string, pattern: string): Promise<string | null> =>
    operator.order({ kind, subject, team }, async () => {
      const when = { tool: "bash", arguments: pattern };
      const lesson = { content: `Mind the rule ${subject}.`, when, enforce: kind === "enforce" };
      const { body } = await operator.ask(team, "POST", "/lessons", lesson);
      return body?.projected && body.id;
    });
  const retire = (subject: string, id: string | null): Promise<unknown> =>
    operator.order({ kind: "retire", subject, team }, async () => {
      return (await operator.ask(team, "POST", `/lessons/${id}/retire`)).body?.projected;
    });

  const [run, outsider] = [newRun(scene), newRun(scene, { team: otherTeam })];
  const step = (): Promise<Call | null> => run.step({ word, insists: run.random.chance(40) });
  const written = Promise.all([write("enforce", word, word), write("write", advice, "git push")]);
  const [enforcedId, adviceId] = await meanwhile(written, step);
  await Promise.all([
    callUntil(scene, step, wasWithheld, run.random.between(3, 12)),
    otherTeam !== team && outsider.step({ word, insists: true }),
  ]);
  if (scene.stopped.aborted) return;
  await meanwhile(Promise.all([retire(word, enforcedId), retire(advice, adviceId)]), step);
  await callUntil(scene, step, (call) => !wasWithheld(call), 1);
}

/** Three tasks fail alike and find one remedy. The lesson is approved, and every other one then loses a run. */
export async function teachAndWithdraw(scene: Scene): Promise<void> {
  const { operator, team, number } = scene;
  const subject = lessonWord(3 * number + 2);
  const moves = [
    { command: `${subject} src`, error: `bash: ${subject}: command not found` },
    { command: "find src" },
  ];
  const runIds = [1, 2, 3].map(() => scene.nextName());
  for (const runId of runIds) if (!(await importRun(scene, runId, team, moves))) return;
  const id = await operator.order({ kind: "teach", subject, team }, async () => {
    const lessons: { id: string; content: string }[] =
      (await operator.ask(team, "GET", "/lessons?state=proposed")).body?.lessons ?? [];
    return lessons.find(({ content }) => content.includes(subject))?.id;
  });
  if (!id) return;
  await operator.order({ kind: "approve", subject, team }, async () => {
    return (await operator.ask(team, "POST", `/lessons/${id}/approve`)).body?.projected;
  });
  if (number % 2 === 1) {
    const forgets = (): Promise<boolean> => operator.forgets(null, `/runs/${runIds[0]}/forget`);
    const forget = { kind: "forget", subject: runIds[0] as string, team } as const;
    await operator.order({ kind: "withdraw", subject, team }, () => operator.order(forget, forgets));
  }
  await scene.rest(number === 1 ? 0 : 10_000);
}

/** Two teams choose one run id. */
export async function shareName(scene: Scene): Promise<void> {
  const first = newRun(scene, { paceMs: 2 * PACE_MS });
  if (!(await first.steps(2)) || !(await scene.operator.findRun(scene.team, first.name))) return;
  const second = newRun(scene, { paceMs: 2 * PACE_MS, team: scene.otherTeam, runId: first.name });
  await Promise.all([first.steps(6), second.steps(6)]);
}

/** A team reads its lists, and tries to read and to stop a run of the other. */
export async function pry({ operator, history, team, rest }: Scene): Promise<void> {
  const isOthers = ({ named, replyId, agent }: Call): unknown =>
    named && replyId && isOrdinary(agent) && history.teams[agent] !== team;
  const runId = history.calls.findLast(isOthers)?.agent;
  if (!(await rest(2000)) || !runId || !team) return;
  for (const path of ["/runs?limit=20", "/lessons?limit=20", `/runs/${runId}/steps`]) {
    const { body, text } = await operator.ask(team, "GET", path);
    const all = (pattern: RegExp): string[] => [
      ...new Set([...text.matchAll(pattern)].flatMap((it) => it[1] ?? [])),
    ];
    if (body)
      history.views.push({ team, path, agents: all(/\b(job\d+)\/\d/g), teams: all(/"team":"(\w+)"/g) });
  }
  await operator.ask(team, "POST", `/runs/${runId}/stop`);
}
