import type { Lesson, LessonState } from "@onbook/lessons";
import type { Sql } from "../database.ts";
import { instant, select } from "../values.ts";

/** A lesson, and the team that it belongs to now, which for a plain token's lesson is the one that lists the token. */
export interface OwnedLesson {
  lesson: Lesson;
  team: string | null;
}

export interface LessonFilter {
  state?: LessonState | undefined;
  team?: string | undefined;
  /** Only those that rest on one of these runs. */
  runIds?: string[] | undefined;
  ids?: string[] | undefined;
}

const TEAM = "coalesce(team, team_of(owner))";

/** The lessons with these ids, or else all of them, in any state. */
export async function readLessons(sql: Sql, ids?: readonly string[]): Promise<Lesson[]> {
  const rows = await sql.query<{ lesson: Lesson }>(
    `select lesson from lessons ${ids ? "where id = any($1)" : ""}`,
    ids && [ids],
  );
  return rows.map(({ lesson }) => lesson);
}

/** The newest first, from after the lesson with that time and id. */
export function listLessons(
  sql: Sql,
  { state, team, runIds, ids }: LessonFilter,
  limit: number,
  after?: [proposedAt: number, id: string],
): Promise<OwnedLesson[]> {
  const parameters: unknown[] = [limit];
  const bind = (value: unknown): string => `$${parameters.push(value)}`;
  const conditions = [
    "true",
    state && `state = ${bind(state)}`,
    team && `${TEAM} = ${bind(team)}`,
    runIds && `run_ids && ${bind(runIds)}::text[]`,
    ids && `id = any(${bind(ids)})`,
    after && `(proposed_at, id) < (${bind(new Date(after[0]))}, ${bind(after[1])})`,
  ];
  return sql.query(
    `select lesson, ${TEAM} as team from lessons where ${conditions.filter(Boolean).join(" and ")}
     order by proposed_at desc, id desc limit $1`,
    parameters,
  );
}

export async function countLessons(sql: Sql, team?: string): Promise<Record<LessonState, number>> {
  const rows = await sql.query<{ state: LessonState; count: number }>(
    `select state, count(*) from lessons where $1::text is null or ${TEAM} = $1 group by state`,
    [team ?? null],
  );
  const counts = { proposed: 0, active: 0, retired: 0 };
  for (const { state, count } of rows) counts[state] = count;
  return counts;
}

/** A step that a lesson rests on. The title and number are null once the run has expired. */
export interface EvidencePlace {
  runId: string;
  at: Date;
  title: string | null;
  step: number | null;
}

/** Where each step of a lesson's evidence is, in the same order. */
export function readEvidencePlaces(sql: Sql, { evidence }: Lesson): Promise<EvidencePlace[]> {
  return select(
    sql,
    `select e.run_id, e.at, r.title, s.number as step
     from unnest($1::text[], $2::text[], $3::timestamptz[]) with ordinality e (run_id, step_id, at, place)
     left join runs r on r.id = e.run_id left join steps s on (s.run_id, s.id) = (e.run_id, e.step_id)
     order by e.place`,
    [
      evidence.map(({ runId }) => runId),
      evidence.map(({ stepId }) => stepId ?? ""),
      evidence.map(({ at }) => instant(at)),
    ],
  );
}

/** Whether a gateway refused the call of the check `c` by an enforced lesson. */
const WAS_REFUSED = `exists (select from resolutions where (run_id, check_id, reason) = (c.run_id, c.id, 'enforced'))`;

/** How many replies each of these enforced lessons has withheld in recorded runs. */
export async function countRefusals(sql: Sql, lessonIds: string[]): Promise<Map<string, number>> {
  if (lessonIds.length === 0) return new Map();
  const rows = await sql.query<{ id: string; count: number }>(
    `select cited as id, count(*)::int from checks c, unnest(cites) cited
     where outcome = 'objected' and generation = 'live' and cites && $1::text[] and ${WAS_REFUSED} group by cited`,
    [lessonIds],
  );
  return new Map(rows.map(({ id, count }) => [id, count]));
}

/** A live reminder, objection or refusal that cites a lesson. */
export interface LessonCitation {
  kind: "reminder" | "objection" | "refusal";
  runId: string;
  /** Of the review or the check. */
  id: string;
  step: number;
  at: Date;
  text: string;
  delivered: boolean;
}

/** The newest first. */
export function readLessonCitations(sql: Sql, lessonIds: string[], limit: number): Promise<LessonCitation[]> {
  return select(
    sql,
    `select cited.*, exists (select from deliveries d
       where (d.run_id, d.review_id) = (cited.run_id, cited.id) and delivered_at is not null) as delivered
     from (
       select 'reminder' as kind, run_id, id, last_step as step, at, reminder as text from reviews
       where verdict = 'reminded' and generation = 'live' and lessons_seen <> '{}' and cites && $1::text[]
       union all
       select case when ${WAS_REFUSED} then 'refusal' else 'objection' end, run_id, id, step, at, objection from checks c
       where outcome = 'objected' and generation = 'live' and cites && $1::text[]
       order by at desc, id limit $2) cited
     order by at desc, id`,
    [lessonIds, limit],
  );
}

/** Why running gateways cannot read the lessons' topic. Empty if they all can. */
export async function readGatewayLessonFaults(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ fault: string }>(
    `select distinct lessons_fault as fault from gateways
     where lessons_fault is not null and seen_at > now() - interval '15 seconds'`,
  );
  return rows.map(({ fault }) => fault);
}
