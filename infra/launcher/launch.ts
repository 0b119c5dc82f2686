import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { OnbookError } from "@onbook/service";
import { download } from "./downloads.ts";
import { kafkaNode, type NodePorts } from "./kafka.ts";
import { freePort, HOST, requireFree } from "./ports.ts";
import { databaseUrl, postgresServer } from "./postgres.ts";
import { missingPrograms } from "./programs.ts";
import { registryServer, registryUrl } from "./registry.ts";
import type { Server } from "./server.ts";

export interface LaunchOptions {
  /** Where data is kept. By default a temporary folder, which `stop` removes. */
  data?: string;
  brokers?: 1 | 3;
  /** A port that is 0 or absent is chosen freely. Kafka takes two in a row for each broker. */
  ports?: { kafka?: number; registry?: number; postgres?: number };
  /** Brokers start on less CPU and never reach their top speed, which suits those that keep being restarted. */
  quickStart?: boolean;
  report?(line: string): void;
  /** Gives up starting. */
  signal?: AbortSignal;
}

export interface Stack {
  /** The values of `--kafka`, `--registry` and `--database`. */
  addresses: { kafka: string; registry: string; database: string };
  /** Kafka's node `n` is at index `n - 1`. */
  brokers: [Server, ...Server[]];
  registry: Server;
  postgres: Server;
  stop(): Promise<void>;
}

/** Starts real Kafka, a registry and Postgres on loopback. If any fails to start, none is left running. */
export async function launch(options: LaunchOptions = {}): Promise<Stack> {
  const { brokers: count = 1, ports = {}, report = (): void => {} } = options;
  const missing = missingPrograms();
  if (missing.length > 0) {
    throw new OnbookError(
      `The launcher needs ${missing.join(", ")}. Install what is missing, or use docker-compose.yml.`,
    );
  }
  const cluster = await clusterPorts(count, ports.kafka);
  const registryPort = ports.registry || (await freePort());
  const postgresPort = ports.postgres || (await freePort());
  await requirePorts(cluster.flat(), registryPort, postgresPort);

  const { kafkaClassPath, registryJar } = await download(report, options.signal);
  const data = options.data ? resolve(options.data) : await mkdtemp(join(tmpdir(), "onbook-services-"));
  await requireSameCluster(data, count);

  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(options.signal ? [options.signal] : [])]);
  const servers: Server[] = [];
  const start = async (setUp: Promise<Server>): Promise<Server> => {
    const server = await setUp;
    servers.push(server);
    await server.start(signal);
    return server;
  };
  const stop = async (): Promise<void> => {
    // A broker's orderly shutdown waits for a quorum, which a cluster that stops as a whole no longer has.
    const isClustered = (server: Server): boolean =>
      count > 1 && cluster.some(([port]) => port === server.port);
    await Promise.all(servers.map((server) => (isClustered(server) ? server.kill() : server.stop())));
    if (!options.data) await rm(data, { recursive: true, force: true });
  };

  const starting = [
    start(postgresServer(join(data, "postgres"), postgresPort)),
    start(registryServer(join(data, "registry"), registryPort, registryJar)),
    ...cluster.map((_, index) =>
      start(kafkaNode(join(data, `kafka-${index + 1}`), index + 1, cluster, kafkaClassPath, options)),
    ),
  ];
  try {
    const [postgres, registry, ...brokers] = (await Promise.all(starting)) as [Server, Server, Server];
    const kafka = brokers.map(({ port }) => `${HOST}:${port}`).join(",");
    const addresses = { kafka, registry: registryUrl(registryPort), database: databaseUrl(postgresPort) };
    return { addresses, brokers, registry, postgres, stop };
  } catch (error) {
    failure.abort();
    await Promise.allSettled(starting);
    // Not `stop`, which would remove the log that the error points to.
    await Promise.all(servers.map((server) => server.kill()));
    throw error;
  }
}

async function clusterPorts(count: number, first?: number): Promise<NodePorts[]> {
  const port = async (offset: number): Promise<number> => (first ? first + offset : freePort());
  const cluster: NodePorts[] = [];
  for (let node = 0; node < count; node++) cluster.push([await port(2 * node), await port(2 * node + 1)]);
  return cluster;
}

/** Checked before anything is fetched or written. */
async function requirePorts(kafka: number[], registry: number, postgres: number): Promise<void> {
  const twice = [...kafka, registry, postgres].find((port, index, all) => all.indexOf(port) !== index);
  if (twice) throw new OnbookError(`Port ${twice} is asked for twice. Kafka takes ${kafka.join(", ")}.`);
  await requireFree("Kafka", kafka);
  await requireFree("The registry", [registry]);
  await requireFree("Postgres", [postgres]);
}

/** Kafka cannot change a static quorum, so data stays with the number of brokers that wrote it. */
async function requireSameCluster(data: string, count: number): Promise<void> {
  await mkdir(data, { recursive: true });
  const before = (await readdir(data)).filter((name) => /^kafka-\d$/.test(name)).length;
  if (before > 0 && before !== count) {
    throw new OnbookError(
      `${data} was made with --brokers ${before}. Pass that, or choose another --data folder.`,
    );
  }
}
