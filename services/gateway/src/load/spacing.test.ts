import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { REST_MS, Spacing } from "./spacing.ts";

test("what falls due during a long piece goes before the same caller's next, and another caller does not wait", async () => {
  const spacing = new Spacing();
  const order = [];
  const piece = async (caller, name) => {
    await spacing.take(caller);
    order.push(name);
    // It holds the thread for longer than a rest, which must not count as one.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 * REST_MS);
    await sleep(1);
    order.push(`after ${name}`);
  };
  await Promise.all([piece("a", "a1"), piece("a", "a2"), piece("a", "a3"), piece("b", "b1")]);
  expect(order).toEqual(["a1", "b1", "after a1", "after b1", "a2", "after a2", "a3", "after a3"]);
});
