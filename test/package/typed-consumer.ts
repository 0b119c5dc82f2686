// Checked by tsc in a project that has installed the package and no other types.
import { type Batch, consume, type EventOf, openRun } from "onbook";

const log = { data: ".onbook" };

await consume({
  log,
  topics: ["memory.mutations", "agent.reminders"],
  from: (topic, partition) => topic.length + partition,
  onEvent(event, { topic, offset }) {
    offset satisfies number;
    topic satisfies "memory.mutations" | "agent.reminders";
    if (event.type === "KnowledgeSaved") event satisfies EventOf<"KnowledgeSaved">;
    if (event.type === "VerdictIssued") event.reminder satisfies string | null;
    // @ts-expect-error Steps are on another topic.
    event.type === "StepObserved";
    // @ts-expect-error Only some of these events have it.
    event.content;
  },
});

await consume({ log, topics: ["agent.steps"], onBatch: (batch: Batch<"agent.steps">) => batch.next });
await consume({ log, topics: ["memory.reviews"], onEvent: (review) => review.verdict });
await consume({
  log,
  topics: ["memory.reviews"],
  checks: true,
  onEvent: (event) => (event.type === "CheckCompleted" ? event.outcome : event.verdict),
});
// @ts-expect-error There is no such topic.
await consume({ log, topics: ["steps"], onEvent() {} });
// @ts-expect-error Kafka needs a registry.
await consume({ log: { kafka: "127.0.0.1:9092" }, topics: ["agent.steps"], onEvent() {} });
// @ts-expect-error It needs a handler.
await consume({ log, topics: ["agent.steps"] });

// @ts-expect-error It needs options.
openRun();
