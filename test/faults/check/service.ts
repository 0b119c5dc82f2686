import { type Call, type History, stepNameOf } from "../history.ts";
import { type Finding, faultsDuring, overlap, wasCutOff } from "./evidence.ts";

/** How much longer a call took than the provider did. */
export function addedMs({ from, to, requests }: Call): number {
  return to - from - requests.reduce((sum, request) => sum + request.to - request.from, 0);
}

function queuedMs({ queued }: History, name: string, call: Call): number {
  return queued.reduce((sum, it) => sum + (it.name === name && overlap(it, call) > 0 ? it.ms : 0), 0);
}

/** No call fails or is held too long. */
export function* checkCalls(history: History): Generator<Finding> {
  const { waitMs, ledgerMs, graceMs } = history.limits;
  let untimed = 0;
  for (const call of history.calls) {
    const detail = `${stepNameOf(call)} through ${call.gateway}`;
    // Whether a refusal was right is for the checks of stops and lessons to say.
    if (call.error !== null && !call.refusedBy) {
      const isCut = wasCutOff(history, call);
      const wasAnswered = /^\d{3}: /.test(call.error);
      const excuse = isCut && !wasAnswered ? "it was in flight on a gateway that was killed" : undefined;
      yield { kind: "call failed", detail: `${detail}: ${call.error}`, excuse };
      continue;
    }
    // The database may be waited for once on the way in and once on the way out, and once more to record an objection.
    const checkMs = call.writes ? waitMs + ledgerMs : call.forbidden ? ledgerMs : 0;
    const frozenMs = faultsDuring(history, call, /^(?:up|erasure)-freeze/).reduce(
      (sum, it) => sum + overlap(it, call),
      0,
    );
    const late = addedMs(call) - ((call.cued ? waitMs : 0) + checkMs + 2 * ledgerMs + frozenMs + graceMs);
    if (late <= 0) continue;
    const stalled = history.stalls.reduce((sum, stall) => sum + Math.max(0, overlap(stall, call)), 0);
    const excuse =
      stalled >= late ? "the trial's own process stood still for longer than the excess" : undefined;
    const [gateway, trial] = [call.gateway, "trial"].map((name) => queuedMs(history, name, call));
    const cpu = `the gateway waited ${gateway} ms for a CPU, and the trial ${trial} ms`;
    yield { kind: "call held too long", detail: `${detail}: by ${late} ms; ${cpu}`, excuse };
    if (excuse) untimed++;
  }
  if (untimed > history.calls.length / 100) {
    yield { kind: "nothing to check", detail: `the machine was too busy to time ${untimed} calls` };
  }
}

/** Services end only when told to, cleanly on SIGTERM, and get back to work without a restart. */
export function* checkServices(history: History): Generator<Finding> {
  for (const { name, at, sent, code, wasServing, lastWords } of history.exits) {
    const detail = `${name}, with code ${code}: ${lastWords}`;
    if (sent === "SIGTERM" && code !== 0) yield { kind: "unclean stop", detail };
    if (sent !== null) continue;
    if (wasServing) yield { kind: "crash", detail };
    else {
      // A start gives up after about 10 s without an answer.
      const isOutage =
        faultsDuring(history, { from: at - 15_000, to: at }, /^(?:broker|postgres|registry)/).length > 0;
      const isExcused =
        isOutage && !name.startsWith("gateway") && code === 1 && lastWords.includes("onbook: ");
      const excuse = isExcused ? "only a gateway starts in an outage, and the others say why not" : undefined;
      yield { kind: "start refused", detail, excuse };
    }
  }
  for (const { kinds, recoveryMs } of history.waves) {
    if (recoveryMs === null) yield { kind: "no recovery", detail: `after ${kinds.join(", ")}` };
  }
}
