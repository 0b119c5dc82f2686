import { addresseeOf, type History, markIn, stepNameOf } from "../history.ts";
import { committed, type Finding, grouped, stepsByRun, wasBlind } from "./evidence.ts";

const teamOf = (owner: string | null): string | null =>
  owner?.startsWith("team:") ? owner.slice("team:".length) : null;

/** The ids that two teams have opened, each with the agents that did. Such a run belongs to neither. */
export function contestedIn(history: History): Map<string, string[]> {
  const starts = grouped(committed(history, "RunStarted"), ({ event }) => event.runId);
  const contested = [...starts].filter(([, same]) => new Set(same.map(({ event }) => event.owner)).size > 1);
  return new Map(
    contested.map(([id, same]) => [id, same.map(({ event }) => markIn(event.task)?.agent ?? "")]),
  );
}

/** A run belongs to its agent's team, and no step, reminder, lesson or page crosses to the other. */
export function* checkTeams(history: History): Generator<Finding> {
  const { teams, tables } = history;
  const contested = contestedIn(history);
  for (const [runId, agents] of contested) {
    // The second team waits until the tables have the first one's run.
    const isBlind = history.calls.some(
      (it) => it.agent !== runId && agents.includes(it.agent) && wasBlind(history, it),
    );
    yield {
      kind: "two teams in one run",
      detail: runId,
      excuse: isBlind ? "the database was out of reach" : undefined,
    };
  }

  const owners = new Map<string, string | null | undefined>();
  // The coach does not know whose a forgotten run was.
  const forgotten = new Set(committed(history, "RunForgotten").map(({ event }) => event.runId));
  for (const [runId, steps] of stepsByRun(history)) {
    const agents = steps.map(({ agent }) => agent).filter((agent) => agent in teams);
    if (contested.has(runId) || forgotten.has(runId) || agents.length === 0) continue;
    owners.set(runId, teams[agents[0] as string]);
    if (agents.some((agent) => teams[agent] !== owners.get(runId)))
      yield { kind: "two teams in one run", detail: runId };
  }
  const claims = [
    ...committed(history, "RunStarted", "VerdictIssued", "CheckAnswered").map(({ event }) => ({
      ...event,
      team: teamOf(event.owner),
    })),
    ...committed(history, "ReviewCompleted", "CheckCompleted").map(({ event }) => event),
    ...tables.runs.map(({ id, team }) => ({ type: "row", runId: id, team })),
  ];
  // Reviews of release 0.1.0 have no such field.
  for (const { type, runId, team = null } of claims)
    if (owners.has(runId) && owners.get(runId) !== team)
      yield { kind: "run in the wrong team", detail: `a ${type} gives ${runId} to ${team}` };
  for (const { id, team } of tables.runs)
    if (contested.has(id) && team !== null)
      yield { kind: "run in the wrong team", detail: `${id} is also ${team}'s` };

  for (const call of history.calls) {
    for (const { text } of call.requests.flatMap(({ reminders }) => reminders))
      if (teams[addresseeOf(text) ?? ""] !== teams[call.agent])
        yield { kind: "reminder crossed teams", detail: `"${text}" in ${stepNameOf(call)}` };
  }
  for (const view of history.views) {
    if ([...view.teams, ...view.agents.map((agent) => teams[agent])].some((team) => team !== view.team))
      yield { kind: "page crossed teams", detail: `${view.team} read ${view.path}` };
  }

  const lessons = new Map(tables.lessons.map(({ id, team }) => [id, team]));
  const uses = [
    ...committed(history, "ReviewCompleted", "CheckCompleted").flatMap(
      ({ event: { runId, lessonsSeen = [] } }) => lessonsSeen.map((id) => ({ id, runId })),
    ),
    ...tables.lessons.flatMap(({ id, runIds }) => runIds.map((runId) => ({ id, runId }))),
  ];
  for (const { id, runId } of uses)
    if (owners.has(runId) && lessons.get(id) !== owners.get(runId))
      yield { kind: "lesson crossed teams", detail: `${id} and ${runId}` };
}
