import { expect, test } from "vitest";
import { longestStay } from "./topics.ts";

const topic = (retention: string, policy = "delete") => ({
  topic: "agent.steps",
  name: "agent.steps",
  partitions: 1,
  config: { "cleanup.policy": policy, "retention.ms": retention, "segment.ms": "500" },
});

test("a record stays for its segment, the longest retention and the broker's next check", () => {
  expect(longestStay([topic("1000"), topic("9000")])).toBe(500 + 9000 + 360_000);
});

test.each([topic("-1"), topic("1000", "compact"), topic("9223372036854775807")])(
  "one topic that never deletes keeps it for ever (%#)",
  (keeping) => expect(longestStay([topic("1000"), keeping])).toBeNull(),
);
