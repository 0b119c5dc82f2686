import { openEmbeddedLog } from "@onbook/log";
import { makeEvent } from "@onbook/schemas";
import { createContext } from "@onbook/service";

// Takes the leases of the embedded log at the given path, commits one event, and waits to be killed.
const log = await openEmbeddedLog(
  { path: process.argv[2] as string, partitions: 1 },
  createContext("silent"),
);
await log.lease("coach", (lease) => (batch) => {
  const event = makeEvent("ReminderExpired", { runId: "a", at: 1, reviewId: "r", reason: "from afar" });
  void lease.commit([event], batch.next);
});
