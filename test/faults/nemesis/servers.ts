import { execFileSync } from "node:child_process";
import type { Server, Stack } from "@onbook/infra";
import pRetry from "p-retry";
import { KafkaClient } from "../../../packages/log/src/kafka/client.ts";
import type { Planned } from "../plan.ts";
import { PARTITIONS } from "../rig/site.ts";
import { PATIENT_RETRIES } from "../rig/until.ts";
import type { Blow } from "./blow.ts";

/** A fault of a broker, Postgres or the registry. A broker's strikes a leader of `agent.steps`. */
export async function outageOf(stack: Stack, { kind, choice }: Planned): Promise<Blow> {
  const other = kind.startsWith("postgres") ? stack.postgres : stack.registry;
  const server = kind.startsWith("broker")
    ? await pRetry(() => leaderOf(stack, choice % PARTITIONS), PATIENT_RETRIES)
    : other;
  if (kind.endsWith("freeze")) return freezeOf(server);
  const strike = (): Promise<void> => (kind.endsWith("kill") ? server.kill() : server.stop());
  return { target: server.name, strike, heal: () => server.start() };
}

async function leaderOf({ brokers, addresses }: Stack, partition: number): Promise<Server> {
  if (brokers.length === 1) return brokers[0];
  const asking = new AbortController();
  try {
    const client = new KafkaClient({ kafka: addresses.kafka, partitions: PARTITIONS });
    const cluster = client.open(asking.signal).cluster();
    await cluster.connect();
    await cluster.addMultipleTargetTopics(["agent.steps"]);
    const [node] = Object.keys(cluster.findLeaderForPartitions("agent.steps", [partition]));
    const leader = brokers[Number(node) - 1];
    if (!leader) throw new Error(`Partition ${partition} of agent.steps has no leader.`);
    return leader;
  } finally {
    asking.abort();
  }
}

/** Connections stay open and get no answer, as when a network fails. */
function freezeOf({ name, pid }: Server): Blow {
  const frozen: number[] = [];
  const freeze = (id: number): unknown => signal(id, "SIGSTOP") && frozen.push(id);
  const heal = (): void => {
    process.off("exit", heal);
    for (const id of frozen.splice(0)) signal(id, "SIGCONT");
  };
  const strike = (): void => {
    // A frozen server would not hear that the trial has ended.
    process.once("exit", heal);
    freeze(pid as number);
    // Postgres has a process for each connection.
    for (const child of execFileSync("pgrep", ["-P", `${pid}`], { encoding: "utf8" }).match(/\d+/g) ?? [])
      freeze(Number(child));
  };
  return { target: name, strike, heal };
}

/** False if the process has just ended. */
function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
