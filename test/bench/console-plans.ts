import type { Database } from "@onbook/store";

export interface PlanLog {
  /** Passes every query on, and remembers it. */
  database: Database;
  /** The plans of the queries that `work` makes, as EXPLAIN (ANALYZE, BUFFERS) gives them. */
  during(work: () => Promise<unknown>): Promise<string[]>;
}

export function logPlans(database: Database): PlanLog {
  let queries: Parameters<Database["query"]>[] | null = null;
  return {
    database: {
      ...database,
      query(...given) {
        queries?.push(given);
        return database.query(...given);
      },
    },
    async during(work) {
      const made: NonNullable<typeof queries> = [];
      queries = made;
      await work().finally(() => (queries = null));
      const plans: string[] = [];
      for (const [text, parameters] of made) {
        const rows = await database.query<{ "QUERY PLAN": string }>(
          `explain (analyze, buffers) ${text}`,
          parameters,
        );
        plans.push(rows.map((row) => row["QUERY PLAN"]).join("\n"));
      }
      return plans;
    },
  };
}

/** The sums over plans. Unlike times, buffers do not depend on what else the machine is doing. */
export function summaryOf(plans: string[]): string {
  const sum = (pattern: RegExp): number =>
    plans
      .flatMap((plan) => pattern.exec(plan)?.slice(1) ?? [])
      .reduce((total, figure) => total + Number(figure ?? 0), 0);
  const buffers = sum(/Buffers: shared(?: hit=(\d+))?(?: read=(\d+))?/);
  const [planning, running] = [/Planning Time: (\S+)/, /Execution Time: (\S+)/].map((time) =>
    sum(time).toFixed(1),
  );
  return `${plans.length} queries, ${buffers} buffers, ${planning} ms to plan and ${running} ms to run`;
}
