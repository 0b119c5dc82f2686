import { OnbookError } from "@onbook/service";
import type { StoredReview } from "@onbook/store";
import { type ConsoleClient, runPath } from "../console-client.ts";
import { counted } from "../output.ts";
import type { Reviewed } from "./publish.ts";
import { sum } from "./report.ts";

/** Throws if the runs have their verdicts and yet were not reviewed, so that the command does not report success. */
export async function requireReviewed(
  client: ConsoleClient,
  runs: Reviewed[],
  generation: string,
): Promise<void> {
  const failing = runs.find((run) => run.failed > 0);
  if (failing && runs.every((run) => run.failed === run.covered)) {
    const path = `${runPath(failing.id)}/reviews`;
    const { reviews } = await client.get<{ reviews: StoredReview[] }>(path, { generation, limit: 1 });
    throw new OnbookError(`Every review failed: ${reviews[0]?.reason}`);
  }
  const missed = sum(runs, (run) => run.missed);
  if (missed === 0) return;
  throw new OnbookError(
    `${counted(missed, "step")} went unreviewed earlier, for a spent budget or a failing model. Review them with: onbook replay --missed ${generation} --into NAME`,
  );
}
