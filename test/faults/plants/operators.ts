import { committed } from "../check/evidence.ts";
import { type Call, type History, type Order, type Tables, wasWithheld } from "../history.ts";
import { answered, callLater, one, ordinary, type Plant, remove, repeat } from "./tools.ts";

const STOPPED: Partial<Call> = {
  refusedBy: "stop",
  error: "400: stopped",
  replyId: null,
  requests: [],
  upstream: null,
};
const WITHHELD: Partial<Call> = { refusedBy: "lesson", error: "400: withheld", replyId: null };

const confirmed = (history: History, kind: Order["kind"]): Order =>
  one(history.orders, (order) => order.kind === kind && order.to);
const otherThan = (team: string | null | undefined): string => (team === "red" ? "blue" : "red");

/** Adds an order for an ordinary agent, an hour after the trial. */
function orderLater(history: History, kind: Order["kind"], subject: string = answered(history).agent): Order {
  const from = callLater(history, answered(history)).to + 1;
  const order = { kind, subject, team: history.teams[answered(history).agent] ?? null, from, to: from };
  history.orders.push(order);
  return order;
}

/** Adds a call that is held and one that passes, at one gateway, while the order is not confirmed and nothing answers. */
function relapse(history: History, order: Order, held: Partial<Call>, passed: Partial<Call>): void {
  const { to } = callLater(history, answered(history), held);
  callLater(history, answered(history), { ...passed, from: to, to: to + 1 });
  history.faults.push({ kind: "postgres-kill", target: "Postgres", from: order.from, to });
  order.to = to;
}

const forbidding = (word: string): Partial<Call> => ({ forbidden: { word, insists: true }, requests: [] });

/** The row of the lesson that is only advice, and that of one that was learned and then lost a run. */
const written = (history: History): Tables["lessons"][number] =>
  one(history.tables.lessons, ({ content }) => content.includes(confirmed(history, "write").subject));
const withdrawn = (history: History): Tables["lessons"][number] =>
  one(history.tables.lessons, ({ content }) => content === "[forgotten]");
const rowOf = (history: History, runId: string): Tables["runs"][number] =>
  one(history.tables.runs, ({ id }) => id === runId);

const STOPS: Plant[] = [
  [
    "a stopped run's call goes through",
    "stop not obeyed",
    (h) => orderLater(h, "stop") && callLater(h, answered(h)),
  ],
  [
    "a gateway loses a stop in an outage",
    "stop not obeyed",
    (h) => relapse(h, orderLater(h, "stop"), STOPPED, {}),
  ],
  [
    "a refused call reaches the provider",
    "stop not obeyed",
    (h) =>
      Object.assign(
        one(h.calls, (it) => it.refusedBy === "stop"),
        { upstream: answered(h).upstream },
      ),
  ],
  ["a run that nobody stopped is refused", "call refused wrongly", (h) => callLater(h, answered(h), STOPPED)],
  [
    "a stop outlasts its undoing",
    "call refused wrongly",
    (h) => callLater(h, answered(h), { ...STOPPED, agent: confirmed(h, "resume").subject }),
  ],
  ["the undoing of a stop is lost", "stop lost", (h) => remove(h, (it) => it.type === "RunResumed")],
  [
    "the tables have a stop of their own",
    "stop lost",
    (h) => Object.assign(rowOf(h, answered(h).agent), { isStopped: true }),
  ],
  [
    "one team stops the other's run",
    "stop invented",
    (h) => repeat(h, one(committed(h, "RunStopped")), { runId: answered(h).agent }),
  ],
  [
    "an order is never confirmed",
    "order never took effect",
    (h) => Object.assign(confirmed(h, "stop"), { to: null }),
  ],
];

const FORGETTING: Plant[] = [
  [
    "a file holds a forgotten run's text",
    "text not erased",
    (h) => h.searches.push({ agent: "job001", when: "after a restart", places: ["log.db-wal"] }),
  ],
  ["the order to forget is lost", "forgetting lost", (h) => remove(h, (it) => it.type === "RunForgotten")],
  [
    "a forgotten run comes back",
    "forgetting lost",
    (h) => h.tables.runs.push({ id: confirmed(h, "forget").subject, team: null, isStopped: false }),
  ],
  [
    "the tables keep a forgotten run's step",
    "row too many",
    (h) => h.tables.steps.push({ runId: confirmed(h, "forget").subject, number: 1, id: "kept" }),
  ],
  [
    "a label takes another run with it",
    "wrong run forgotten",
    (h) => repeat(h, one(committed(h, "RunForgotten")), { runId: answered(h).agent }),
  ],
  [
    "a forgotten run is still recorded",
    "forgotten run recorded",
    (h) => {
      const runId = confirmed(h, "forget").subject;
      const { from: at } = callLater(h, answered(h), { agent: runId });
      repeat(h, one(committed(h, "StepObserved")), { runId, at });
    },
  ],
  [
    "a forgotten run's agent fails",
    "call failed",
    (h) => callLater(h, answered(h), { agent: confirmed(h, "forget").subject, error: "400: bad signature" }),
  ],
];

const LESSONS: Plant[] = [
  [
    "a forbidden call goes through",
    "lesson not enforced",
    (h) => orderLater(h, "enforce", "word") && callLater(h, answered(h), forbidding("word")),
  ],
  [
    "a gateway loses an enforced lesson in an outage",
    "lesson not enforced",
    (h) =>
      relapse(
        h,
        orderLater(h, "enforce", "word"),
        { ...forbidding("word"), ...WITHHELD },
        forbidding("word"),
      ),
  ],
  [
    "a model that insists has its way",
    "lesson not enforced",
    (h) => {
      const call = one(h.calls, wasWithheld);
      Object.assign(call, { replyId: "insisted", forbidden: { ...call.forbidden, insists: true } });
    },
  ],
  [
    "a lesson forbids another team's call",
    "call refused wrongly",
    (h) => {
      const order = orderLater(h, "enforce", "word");
      order.team = otherThan(order.team);
      callLater(h, answered(h), { ...forbidding("word"), ...WITHHELD });
    },
  ],
  [
    "a retired lesson is still enforced",
    "call refused wrongly",
    (h) => {
      for (const kind of ["enforce", "retire"] as const) orderLater(h, kind, "word");
      callLater(h, answered(h), { ...forbidding("word"), ...WITHHELD });
    },
  ],
  ["a harmless call is withheld", "call refused wrongly", (h) => callLater(h, answered(h), WITHHELD)],
  ["a written lesson leaves the log", "lesson lost", (h) => remove(h, (it) => it.runId === written(h).id)],
  ["a lesson leaves the tables", "lesson lost", (h) => h.tables.lessons.pop()],
  ["nothing is learned from three tasks", "lesson lost", (h) => orderLater(h, "teach", "word")],
  [
    "a lesson is written twice",
    "lesson doubled",
    (h) =>
      repeat(
        h,
        one(committed(h, "LessonProposed"), (it) => it.event.lessonId === written(h).id),
        { lessonId: "other" },
      ),
  ],
  ["a lesson loses its state", "lesson changed", (h) => Object.assign(written(h), { state: "proposed" })],
  [
    "a withdrawn lesson keeps its text",
    "lesson outlived its evidence",
    (h) => Object.assign(withdrawn(h), { content: confirmed(h, "withdraw").subject }),
  ],
  [
    "a lesson rests on a forgotten run",
    "lesson outlived its evidence",
    (h) => written(h).runIds.push(confirmed(h, "forget").subject),
  ],
];

const teamOfAnswered = (history: History): string => history.teams[answered(history).agent] as string;

const TEAMS: Plant[] = [
  [
    "a run is given to the other team",
    "run in the wrong team",
    (h) => Object.assign(rowOf(h, answered(h).agent), { team: otherThan(teamOfAnswered(h)) }),
  ],
  [
    "a review is billed to no team",
    "run in the wrong team",
    (h) => Object.assign(one(ordinary(h, "ReviewCompleted")).event, { team: null }),
  ],
  [
    "a second team opens an id that is taken",
    "two teams in one run",
    (h) => repeat(h, one(ordinary(h, "RunStarted")), { owner: "team:green", task: "job0000/1" }),
  ],
  [
    "one team's step goes into the other's run",
    "two teams in one run",
    (h) => {
      h.teams.job0000 = "green";
      repeat(h, one(ordinary(h, "StepObserved")), { stepId: "other", observation: [{ text: "job0000/1" }] });
    },
  ],
  [
    "a reminder reaches the other team",
    "reminder crossed teams",
    (h) => {
      h.teams.job0000 = "green";
      one(answered(h).requests).reminders.push({ text: "note1 for job0000", step: 1 });
    },
  ],
  [
    "a team reads the other's run",
    "page crossed teams",
    (h) =>
      h.views.push({
        team: otherThan(teamOfAnswered(h)),
        path: "/runs",
        agents: [answered(h).agent],
        teams: [],
      }),
  ],
  [
    "a team reads the other's lesson",
    "page crossed teams",
    (h) => h.views.push({ team: "red", path: "/lessons", agents: [], teams: ["blue"] }),
  ],
  [
    "a review sees the other team's lesson",
    "lesson crossed teams",
    (h) => {
      Object.assign(written(h), { team: "green" });
      one(ordinary(h, "ReviewCompleted")).event.lessonsSeen.push(written(h).id);
    },
  ],
  [
    "a lesson is learned from the other team's run",
    "lesson crossed teams",
    (h) => Object.assign(written(h), { team: "green", runIds: [answered(h).agent] }),
  ],
];

export const OPERATOR_PLANTS: Plant[] = [...STOPS, ...FORGETTING, ...LESSONS, ...TEAMS];
