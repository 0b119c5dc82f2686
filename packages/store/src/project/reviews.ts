import { troubleOf } from "@onbook/memory";
import { LIVE, type ModelCall, type ReviewCompleted, type TopicEvents } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { bounded, insert, instant, replacing } from "../values.ts";
import type { Counter } from "./activity.ts";
import { type BulkTable, bulkInsert } from "./bulk-insert.ts";
import { checkRow, knownChecks, tallyCheck } from "./checks.ts";
import { Costs } from "./costs.ts";
import { projectSection } from "./digests.ts";
import { projectDrawing } from "./drawings.ts";
import { tokensOf } from "./run-row.ts";
import { keyOf, type Target } from "./target.ts";

const REVIEWS: BulkTable = {
  name: "reviews",
  columns: {
    int: ["last_step", "first_step", "read_through", "sequence"],
    bigint: ["input_offset", "latency_ms"],
    float8: ["tokens", "cost_usd"],
    timestamptz: ["at"],
    json: ["settings", "calls", "look_ups"],
    "text[]": ["cites", "rejected_edits", "lessons_seen"],
  },
};

/** The columns of `banks` that reviews write, before the first one. */
const UNREVIEWED = {
  covered: 0,
  read_through: 0,
  sequence: 0,
  arm: null as string | null,
  reminded: 0,
  silent: 0,
  suppressed: 0,
  skipped: 0,
  failed: 0,
  last_verdict: null as string | null,
  last_reason: null as string | null,
  last_reason_code: null as string | null,
  trouble: null as string | null,
  tokens: 0,
  cost_usd: 0,
  unpriced: 0,
  latency_ms: 0,
};
const COLUMNS = Object.keys(UNREVIEWED);
const BANK_CONFLICT = `(run_id, generation) do update set ${replacing(COLUMNS)}`;
type BankRow = typeof UNREVIEWED & { run_id: string; generation: string; partition: number };
type ReviewsEvent = TopicEvents["memory.reviews"];

/** What counts against a budget of tokens. */
export function tokensSpent(calls: readonly ModelCall[]): number {
  return calls.reduce((sum, call) => sum + tokensOf(call.usage), 0);
}

/** Adds a review, a check or a section of a digest to the fleet's figures. Those of forgotten runs count too: their cost was paid. */
export function tallyReview(tally: Counter, review: ReviewsEvent): void {
  tally.add("memoryTokens", review.at, tokensSpent(review.calls));
  tally.add("memoryMicroUsd", review.at, bounded((review.costUsd ?? 0) * 1e6));
  if (review.costUsd === null) tally.add("unpriced", review.at);
  if (review.type === "CheckCompleted") tallyCheck(tally, review);
  if (review.type !== "ReviewCompleted" || review.generation !== LIVE) return;
  tally.add(review.verdict, review.at);
  if (review.verdict === "skipped") return;
  tally.add("calls", review.at);
  tally.add("latencyMs", review.at, bounded(review.latencyMs));
}

/** Writes a batch of `memory.reviews`. */
export async function projectReviews({ sql, partition }: Target, events: ReviewsEvent[]): Promise<void> {
  if (events.length === 0) return;
  const stored = await sql.query<BankRow>(
    prepared(`select run_id, generation, partition, ${COLUMNS.join(", ")} from banks where run_id = any($1)`),
    [[...new Set(events.map((event) => event.runId))]],
  );
  const banks = new Map(stored.map((bank) => [keyOf(bank.run_id, bank.generation), bank]));
  const changed = new Set<BankRow>();
  const rows: object[] = [];
  const checks: object[] = [];
  const costs = new Costs();
  const checked = await knownChecks(
    sql,
    events.filter((event) => event.type === "CheckCompleted"),
  );
  for (const event of await withReasonCodes(sql, events)) {
    const key = keyOf(event.runId, event.generation);
    const bank = banks.get(key) ?? {
      run_id: event.runId,
      generation: event.generation,
      partition,
      ...UNREVIEWED,
    };
    if (event.type === "CheckCompleted") {
      if (checked.has(keyOf(key, event.checkId))) continue;
      checked.add(keyOf(key, event.checkId));
      checks.push(checkRow(event, tokensSpent(event.calls)));
    } else if (event.type === "DigestWritten") {
      if (!(await projectSection(sql, event, tokensSpent(event.calls)))) continue;
    } else if (event.type === "LessonsDrawn") {
      if (!(await projectDrawing(sql, event, tokensSpent(event.calls)))) continue;
    } else {
      if (event.lastStep <= bank.covered) continue;
      count(bank, event);
      rows.push(rowOf(event));
    }
    charge(bank, event);
    costs.addMemory(event);
    banks.set(key, bank);
    changed.add(bank);
  }
  await Promise.all([
    bulkInsert(sql, REVIEWS, rows),
    insert(sql, "checks", checks),
    costs.write(sql),
    insert(sql, "banks", [...changed], BANK_CONFLICT),
  ]);
}

function charge(bank: BankRow, { calls, costUsd }: ReviewsEvent): void {
  bank.tokens += tokensSpent(calls);
  bank.cost_usd += bounded(costUsd);
  if (costUsd === null) bank.unpriced += 1;
}

function count(bank: BankRow, review: ReviewCompleted): void {
  bank.covered = review.lastStep;
  bank.read_through = review.readThrough;
  bank.sequence = review.sequence;
  bank.arm = review.settings.arm ?? bank.arm;
  bank[review.verdict] += 1;
  bank.latency_ms += bounded(review.latencyMs);
  // A step that called for no review says nothing about how memory is doing.
  if (review.trigger === "none") return;
  bank.last_verdict = review.verdict;
  bank.last_reason = review.reason;
  bank.last_reason_code = review.reasonCode;
  bank.trouble = troubleOf(review.reasonCode);
}

/** Records of 0.1.0 have no code. They get it from the SQL function that gave that release's rows theirs. */
async function withReasonCodes(sql: Sql, reviews: ReviewsEvent[]): Promise<ReviewsEvent[]> {
  const lacksCode = (event: ReviewsEvent): event is ReviewCompleted =>
    event.type === "ReviewCompleted" &&
    event.reasonCode === null &&
    ["skipped", "failed"].includes(event.verdict);
  const old = reviews.filter(lacksCode);
  if (old.length === 0) return reviews;
  const rows = await sql.query<{ code: string }>(
    "select reason_code_of(reason) as code from unnest($1::text[]) with ordinality r (reason, n) order by n",
    [old.map((review) => review.reason)],
  );
  const codes = new Map(old.map((review, index) => [review, rows[index]?.code]));
  return reviews.map((event) =>
    lacksCode(event) ? { ...event, reasonCode: codes.get(event) ?? null } : event,
  );
}

function rowOf(review: ReviewCompleted): object {
  return {
    run_id: review.runId,
    generation: review.generation,
    last_step: review.lastStep,
    first_step: review.firstStep,
    id: review.reviewId,
    at: instant(review.at),
    read_through: review.readThrough,
    input_offset: review.inputOffset,
    sequence: review.sequence,
    trigger: review.trigger,
    verdict: review.verdict,
    reason: review.reason,
    reason_code: review.reasonCode,
    reminder: review.reminder,
    cites: review.cites,
    rejected_edits: review.rejectedEdits,
    settings: review.settings,
    calls: review.calls,
    lessons_seen: review.lessonsSeen,
    look_ups: review.lookUps.length > 0 ? review.lookUps : null,
    tokens: tokensSpent(review.calls),
    cost_usd: review.costUsd,
    latency_ms: review.latencyMs,
  };
}
