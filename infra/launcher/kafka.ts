import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { accepts, HOST } from "./ports.ts";
import { prepare } from "./programs.ts";
import { Server } from "./server.ts";

/** A node is both broker and controller, with a port for each. */
export type NodePorts = [broker: number, controller: number];

const CLUSTER_ID = "b25ib29rLWxhdW5jaGVyIQ";

const LOGGING = `appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d %p %c %m%n
rootLogger.level=WARN
rootLogger.appenderRef.out.ref=out
`;

export interface NodeOptions {
  /** It starts on less CPU and never reaches its top speed, which suits a broker that keeps being restarted. */
  quickStart?: boolean | undefined;
  /** Broker settings that replace or add to the launcher's. */
  settings?: Record<string, string | number>;
}

/** Sets up node `id` of the cluster, counting from 1. */
export async function kafkaNode(
  folder: string,
  id: number,
  cluster: NodePorts[],
  classPath: string,
  { quickStart, settings }: NodeOptions,
): Promise<Server> {
  const ports = cluster[id - 1] as NodePorts;
  const java: [string, ...string[]] = [
    "java",
    ...(quickStart ? ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] : []),
    "-Dlog4j2.configurationFile=log4j2.properties",
    "-cp",
    classPath,
  ];
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, "log4j2.properties"), LOGGING);
  await writeFile(join(folder, "server.properties"), properties(id, cluster, settings));
  if (!existsSync(join(folder, "data/meta.properties"))) {
    const format = ["kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", "server.properties"];
    await prepare("format Kafka's storage", [...java, ...format], { cwd: folder });
  }
  return new Server({
    name: cluster.length === 1 ? "Kafka" : `Kafka broker ${id}`,
    folder,
    command: [...java, "-Xmx2g", "kafka.Kafka", "server.properties"],
    ports,
    stopSignal: "SIGTERM",
    abortSignal: "SIGKILL",
    // A broker opens its port only once it has recovered its logs and the controller has let it in.
    isReady: () => accepts(ports[0]),
  });
}

function properties(id: number, cluster: NodePorts[], settings: NodeOptions["settings"]): string {
  const [broker, controller] = cluster[id - 1] as NodePorts;
  const copies = cluster.length;
  const majority = Math.floor(copies / 2) + 1;
  return Object.entries({
    "process.roles": "broker,controller",
    "node.id": id,
    "controller.quorum.voters": cluster.map(([, port], index) => `${index + 1}@${HOST}:${port}`).join(","),
    listeners: `PLAINTEXT://${HOST}:${broker},CONTROLLER://${HOST}:${controller}`,
    "advertised.listeners": `PLAINTEXT://${HOST}:${broker}`,
    "controller.listener.names": "CONTROLLER",
    "log.dirs": "data",
    "group.initial.rebalance.delay.ms": 0,
    "default.replication.factor": copies,
    "min.insync.replicas": majority,
    "offsets.topic.replication.factor": copies,
    "offsets.topic.num.partitions": 4,
    "transaction.state.log.replication.factor": copies,
    "transaction.state.log.min.isr": majority,
    "transaction.state.log.num.partitions": 4,
    "share.coordinator.state.topic.replication.factor": copies,
    // Each partition reserves two indexes of this size, 10 MB by default, and tests create thousands of partitions.
    "log.index.size.max.bytes": 262_144,
    ...settings,
  })
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");
}
