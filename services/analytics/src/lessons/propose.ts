import { type Fact, failureBehind, type Known, learn, MOST_FACTS, subjectsOf } from "@onbook/lessons/learn";
import { json, type Sql } from "@onbook/store";
import type { Keeping } from "./keeping.ts";

const MOST_PENDING = 2000;

interface Pending {
  run_id: string;
  scope: string;
  subject: string;
  fact: Fact;
  pending: string;
  labels: Record<string, string>;
}

/**
 * Publishes what new facts change in the lessons, and returns whether more are waiting. A fact is pending until its
 * events are in the log, and they are safe to repeat, so a crash or a second process does no harm.
 */
export async function proposeLessons({
  database,
  lessons,
  modeOf,
  publish,
  caughtUp,
}: Keeping): Promise<boolean> {
  // While the tables are filling, they may lack the runs that contradict a fact, and hold runs that are forgotten.
  const pending = await database.query<Pending>(
    `select run_id, scope, subject, fact, pending::text, (select labels from analytics_runs where run_id = f.run_id)
     from analytics_lesson_facts f where pending is not null
       and not exists (select from analytics_offsets where topic = 'agent.steps' and next < history)
     order by f.pending limit ${MOST_PENDING}`,
  );
  if (pending.length === 0) return false;
  await caughtUp();
  const wanted = pending.filter(({ run_id: id, labels }) => modeOf({ id, labels: labels ?? {} }) !== "off");
  const changes = [...new Set(wanted.map(({ scope }) => scope))].flatMap((key) =>
    subjectsOf(wanted.flatMap(({ scope, fact }) => (scope === key ? fact : []))).map((subject) => ({
      key,
      subject,
    })),
  );
  for (const { key, subject } of changes) {
    const [team, owner, agentKind] = JSON.parse(key);
    const facts = await latestFacts(database, key, subject);
    const failure = failureBehind(facts);
    const learning = {
      ...{ scope: { team, owner, agentKind }, facts, at: Date.now() },
      episodes: failure ? await latestFacts(database, key, failure) : [],
      lessons: [...lessons.values()].filter((lesson) => lesson.team === team && lesson.owner === owner),
    };
    const events = learn({ ...learning, active: false });
    const runIds = events.flatMap((event) =>
      event.type === "LessonProposed" ? event.evidence.map(({ runId }) => runId) : [],
    );
    const runs =
      runIds.length === 0
        ? []
        : await database.query<{ id: string; labels: Record<string, string> }>(
            "select run_id as id, labels from analytics_runs where run_id = any($1)",
            [runIds],
          );
    const isAuto = runs.length > 0 && runs.every((run) => modeOf(run) === "auto");
    await publish(isAuto ? learn({ ...learning, active: true }) : events);
  }
  // A row that is locked is being changed, and stays pending. Waiting for it could deadlock with its writer.
  await database.query(
    `update analytics_lesson_facts set pending = null where ctid = any(array(
       select (select ctid from analytics_lesson_facts where (run_id, subject, pending) = (p.run_id, p.subject, p.pending) for update skip locked)
       from json_to_recordset($1::json) as p(run_id text, subject text, pending bigint)))`,
    [json(pending.map(({ run_id, subject, pending }) => ({ run_id, subject, pending })))],
  );
  return pending.length === MOST_PENDING;
}

async function latestFacts(sql: Sql, scope: string, subject: string): Promise<Known[]> {
  const rows = await sql.query<{ run_id: string; task_hash: string; fact: Fact }>(
    `select run_id, task_hash, fact from analytics_lesson_facts where scope = $1 and subject = $2
     order by at desc, run_id limit ${MOST_FACTS}`,
    [scope, subject],
  );
  return rows.map(({ run_id, task_hash, fact }) => ({ ...fact, runId: run_id, taskHash: task_hash }));
}
