import { readFileSync } from "node:fs";
import { messageOf, OnbookError, oneLine } from "@onbook/service";
import { z } from "zod";
import type { View } from "../agent.ts";
import { type Finding, unread } from "../finding.ts";
import type { Method } from "../method.ts";
import { TOOL_NAMES } from "../prompt/tools.ts";
import { editsOf } from "../reply/edits.ts";
import { lastStep } from "../steps/window.ts";

const published = z.object({
  reviews: z.array(
    z.object({
      after_step_id: z.int().min(1),
      edits: z.array(
        z.object({ tool: z.enum(TOOL_NAMES), id: z.string().nullish(), content: z.string().nullish() }),
      ),
      reminder: z.string().nullable(),
    }),
  ),
});

export type Recording = z.output<typeof published>["reviews"];

export function readRecording(file: string): Recording {
  try {
    const { reviews } = published.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
    return reviews.toSorted((a, b) => a.after_step_id - b.after_step_id);
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue
      ? `${z.core.toDotPath(issue.path) || "the file"}: ${issue.message}`
      : messageOf(error);
    throw new OnbookError(
      `--memory-model: ${file} cannot be read as recorded reviews (${oneLine(cause, 300)}).`,
    );
  }
}

/** The review that followed ATIF step n is the review of step n, since the first ATIF step is the task. */
export function reviewByRecording(method: Method, view: View, recording: Recording): Finding {
  const last = lastStep(view);
  const due = recording.filter(({ after_step_id: step }) => step > view.read && step <= last);
  const newest = due.at(-1);
  if (!newest)
    return unread("skipped", {
      reason: "the recording has no review of this step",
      reasonCode: "not-recorded",
    });
  const calls = due.flatMap((review) =>
    review.edits.map(({ tool, id, content }) => ({ name: tool, arguments: { id, content } })),
  );
  const { reminder } = newest;
  return {
    ...editsOf(method, view, method.arm === "advisor" ? [] : calls),
    decision: reminder ? { verdict: "reminded", reminder, cites: [] } : { verdict: "silent" },
    read: true,
    calls: [],
  };
}
