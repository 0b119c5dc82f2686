import { type History, isOrdinary, type Order, type Setup, wasWithheld } from "../history.ts";
import type { FaultKind } from "../plan.ts";
import { committed, faultsDuring, stepsByRun } from "./evidence.ts";

/** Something that a check needs to work on. Ordinary load brings it about in time, unless it takes a fault. */
export interface Exercise {
  what: string;
  count: number;
  fault: FaultKind | undefined;
}

type Row = [what: string, found: readonly unknown[], needs?: Partial<Record<Setup, FaultKind | "load">>];

const EVERYWHERE = { kafka: "load", embedded: "load", upgrade: "load" } as const;
const WITH_TEAMS = { kafka: "load", embedded: "load" } as const;
const ORDERS: Order["kind"][] = [
  "stop",
  "resume",
  "forget",
  "write",
  "enforce",
  "retire",
  "teach",
  "approve",
  "withdraw",
];

/** Only those that this kind of trial can have. */
export function exercisedIn(history: History): Exercise[] {
  return [...ofPipeline(history), ...ofFaults(history), ...ofOperators(history)].flatMap(
    ([what, { length: count }, needs = EVERYWHERE]: Row) => {
      const need = needs[history.setup];
      return need ? { what, count, fault: need === "load" ? undefined : need } : [];
    },
  );
}

export function lackingIn(history: History): Exercise[] {
  return exercisedIn(history).filter(({ count }) => count === 0);
}

/** Ordinary agents must give these, since their runs are never left out of a check. */
function ofPipeline(history: History): Row[] {
  const answered = history.calls.filter((call) => call.replyId && isOrdinary(call.agent));
  const ages = answered.flatMap((call) => call.upstream?.reminders.map(({ step }) => call.step - step) ?? []);
  const reviews = committed(history, "ReviewCompleted").filter(({ event }) => isOrdinary(event.runId));
  const reviewsWith = (verdict: string): unknown[] =>
    reviews.filter(({ event }) => event.verdict === verdict);
  return [
    ["faults", history.faults],
    ["steps", [...stepsByRun(history).values()].flat()],
    ["calls answered", history.calls.filter((call) => call.replyId)],
    ["later steps of named runs", answered.filter((call) => call.named && call.step > 1)],
    ["imported steps", history.imported],
    ["operators' edits", history.commands],
    ...["reminded", "silent", "suppressed", "skipped"].map((it): Row => [`${it} reviews`, reviewsWith(it)]),
    ["failed reviews", reviewsWith("failed"), { kafka: "model-nonsense", embedded: "model-nonsense" }],
    ["proposals", committed(history, "ActionProposed")],
    ["replies from a redo", answered.filter((call) => call.received[0] === call.requests[1]?.replyMark)],
    ["reminders delivered", ages.filter((age) => age === 0)],
    ["reminders put back", ages.filter((age) => age > 0)],
  ];
}

function ofFaults(history: History): Row[] {
  const answered = history.calls.filter((call) => call.replyId);
  const stops = history.exits.filter(({ sent }) => sent === "SIGTERM");
  const drained = answered.filter(({ gateway, streamed, upstream }) =>
    stops.some(
      ({ name, sentAt: at }) =>
        name === gateway && streamed && at && upstream && upstream.from < at && at < upstream.to,
    ),
  );
  const inOutage = answered.filter(
    (call) => faultsDuring(history, call, /^(?:broker|postgres|registry)/).length > 0,
  );
  const cut = history.faults.filter(({ kind, erasing }) => kind === "erasure-kill" && erasing?.length);
  return [
    ["aborted records", history.log.filter(({ fate }) => fate === "aborted"), { kafka: "coach-kill" }],
    ["calls answered in an outage", inOutage, { kafka: "postgres-kill" }],
    [
      "streams finished after SIGTERM",
      drained,
      { kafka: "gateway-stop", embedded: "up-stop", upgrade: "gateway-stop" },
    ],
    ["erasures cut off by a kill", cut, { embedded: "erasure-kill" }],
  ];
}

function ofOperators(history: History): Row[] {
  const { calls, orders, searches, views, teams } = history;
  const confirmed = (kind: Order["kind"]): Order[] =>
    orders.filter((it) => it.kind === kind && it.to !== null);
  const callsAfter = (kind: Order["kind"]): unknown[] =>
    confirmed(kind).flatMap(({ subject, to }) =>
      calls.filter(
        (call) =>
          call.replyId && call.from > (to ?? 0) && [call.agent, call.forbidden?.word].includes(subject),
      ),
    );
  const starts = committed(history, "RunStarted");
  const seeing = committed(history, "ReviewCompleted", "CheckCompleted").filter(
    ({ event }) => event.lessonsSeen?.length,
  );
  const outsiders = confirmed("enforce").flatMap(({ subject, team }) =>
    calls.filter((call) => call.replyId && call.forbidden?.word === subject && teams[call.agent] !== team),
  );
  return [
    ...ORDERS.map((kind): Row => [`orders to ${kind}`, confirmed(kind)]),
    ["calls refused by a stop", calls.filter(({ refusedBy }) => refusedBy === "stop")],
    ["calls after a stop was undone", callsAfter("resume")],
    ["calls of forgotten runs", callsAfter("forget")],
    [
      "secrets found before they were forgotten",
      searches.filter((it) => it.when === "before" && it.places.length > 0),
    ],
    ["replies withheld by a lesson", calls.filter(wasWithheld)],
    ["calls after a lesson was retired", callsAfter("retire")],
    ["reviews and checks that saw a lesson", seeing],
    ["calls that only another team's lesson forbids", outsiders, WITH_TEAMS],
    ["runs whose id another team had", starts.filter(({ event }) => event.runId.includes("@")), WITH_TEAMS],
    ["pages with runs that a team read", views.filter(({ agents }) => agents.length > 0), WITH_TEAMS],
  ];
}
