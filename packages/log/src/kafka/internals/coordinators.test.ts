import type { Broker, Cluster } from "kafkajs";
import { expect, test } from "vitest";
import { Coordinators } from "./coordinators.ts";

const refusal = (type: string) => Object.assign(new Error(type), { type });

/** A cluster whose brokers answer with their id while they are the coordinator. */
function given() {
  const state = { coordinator: 0, down: -1, lookUps: 0 };
  const cluster = {
    async findGroupCoordinator() {
      state.lookUps++;
      return { nodeId: state.coordinator };
    },
    async findBroker({ nodeId }) {
      if (Number(nodeId) === state.down) throw new Error("connection refused");
      return { nodeId: Number(nodeId) };
    },
  } as unknown as Cluster;
  const closing = new AbortController();
  const coordinators = new Coordinators(cluster, closing.signal);
  const answer = async ({ nodeId }) => {
    if (nodeId !== state.coordinator) throw refusal("NOT_COORDINATOR_FOR_GROUP");
    return nodeId;
  };
  const ask = (request: (broker: Broker) => Promise<unknown> = answer, key = { groupId: "g" }) =>
    coordinators.ask(key, request);
  return { state, closing, ask, answer };
}

test("looks a coordinator up once, and apart from that of a transaction with the same name", async () => {
  const { state, ask, answer } = given();
  expect([await ask(), await ask(), state.lookUps]).toEqual([0, 0, 1]);
  await ask(answer, { groupId: "g", coordinatorType: 1 });
  expect(state.lookUps).toBe(2);
});

test.each([
  ["has moved", { coordinator: 2 }],
  ["is down", { coordinator: 2, down: 0 }],
])("finds the new coordinator when the old one %s", async (_, change) => {
  const { state, ask } = given();
  await ask();
  Object.assign(state, change);
  expect([await ask(), await ask(), state.lookUps]).toEqual([2, 2, 2]);
});

test("waits for a coordinator that is starting", async () => {
  const refusals = ["GROUP_COORDINATOR_NOT_AVAILABLE", "NOT_COORDINATOR_FOR_GROUP", "GROUP_LOAD_IN_PROGRESS"];
  const answer = await given().ask(async () => {
    const type = refusals.shift();
    if (type) throw refusal(type);
    return "joined";
  });
  expect(answer).toBe("joined");
});

test.each([
  ["another error", "INVALID_PRODUCER_EPOCH", false],
  ["the connection has been closed", "GROUP_LOAD_IN_PROGRESS", true],
])("sends a request only once after %s", async (_, type, closed) => {
  const { closing, ask } = given();
  if (closed) closing.abort();
  let sent = 0;
  await expect(ask(() => Promise.reject(refusal(type)).finally(() => sent++))).rejects.toThrow(type);
  expect(sent).toBe(1);
});
