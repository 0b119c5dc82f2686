import { printable } from "@onbook/service";
import { toPathSegment } from "@onbook/service/path-segment";
import { hashOf } from "@onbook/transcripts";

/** What was found. Its id is the same each time it is sent. */
export type Alert = { id: string; text: string } & (
  | ({ type: "loop" } & LoopFacts)
  | ({ type: "recurring_failure" } & FailureFacts)
);

interface LoopFacts {
  runId: string;
  loopId: string;
  call: string;
  error: string | null;
  repeats: number;
  step: number;
}

interface FailureFacts {
  failureId: string;
  tool: string;
  pattern: string;
  runs: number;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "'" };

/** Chat tools read `text` as markup. In a code span that it cannot close, an agent's text pings and links nothing. */
function quoted(text: string): string {
  return `\`${printable(text).replace(/[&<>`]/g, (mark) => ENTITIES[mark] ?? "") || " "}\``;
}

export function loopAlert(facts: LoopFacts): Alert {
  const { runId, loopId, call, error, repeats } = facts;
  const outcome = error === null ? "gave the same result" : `failed with ${quoted(error)}`;
  const text = `Run ${quoted(runId)} is in a loop: ${quoted(call)} ${outcome} ${repeats} times.`;
  return { id: hashOf("loop", runId, loopId), type: "loop", text, ...facts };
}

export function failureAlert(facts: FailureFacts): Alert {
  const { failureId, tool, pattern, runs } = facts;
  const text = `${quoted(tool)} has failed in ${runs} runs with ${quoted(pattern)}.`;
  return { id: hashOf("failure", failureId), type: "recurring_failure", text, ...facts };
}

export type WebhookBody = Alert & { labels: Record<string, string>; url: string };

/** An alert as it is posted, with its labels and the address of its page in the console. */
export function webhookBody(alert: Alert, labels: Record<string, string>, consoleUrl: string): WebhookBody {
  const path =
    alert.type === "loop"
      ? `/runs/${toPathSegment(alert.runId)}?step=${alert.step}`
      : `/failures?failure=${encodeURIComponent(alert.failureId)}`;
  // A run's id could otherwise end the address early and go on as markup.
  const url =
    consoleUrl.replace(/(?<!\/)\/+$/, "") +
    path.replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const named = Object.entries(labels).map((label) => quoted(label.join("=")));
  return { ...alert, text: [alert.text, ...named, url].join(" "), labels, url };
}
