import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, wholeNumber } from "@onbook/service";
import { Command, InvalidArgumentError, Option } from "commander";
import { launch } from "./launch.ts";

interface Flags {
  data: string;
  brokers: "1" | "3";
  kafkaPort: number;
  registryPort: number;
  postgresPort: number;
}

function portUpTo(max: number): (text: string) => number {
  return (text) => {
    const parsed = wholeNumber(0, max).safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
    return parsed.data;
  };
}

/** Root's home is closed to the account that runs Postgres. */
function defaultData(): string {
  if (process.getuid?.() === 0) return "/var/lib/onbook/services";
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "onbook/services");
}

async function serve(flags: Flags, signal: AbortSignal): Promise<void> {
  // pnpm runs a script from the project's root, and keeps the folder that the user was in here.
  const data = resolve(process.env.INIT_CWD ?? ".", flags.data);
  console.log(`Starting Kafka, a registry and Postgres, with their data in ${data}`);
  const stack = await launch({
    data,
    brokers: flags.brokers === "3" ? 3 : 1,
    ports: { kafka: flags.kafkaPort, registry: flags.registryPort, postgres: flags.postgresPort },
    report: console.log,
    signal,
  });
  const { kafka, registry, database } = stack.addresses;
  const servers = [...stack.brokers, stack.registry, stack.postgres];
  for (const { name, port, pid } of servers) console.log(`  ${name}: port ${port}, pid ${pid}`);
  console.log(`
Run Onbook on them (from a clone, with pnpm in front):
  onbook up --kafka ${kafka} --registry ${registry} --database ${database}

Or the tests:
  ONBOOK_TEST_KAFKA=${kafka} ONBOOK_TEST_REGISTRY=${registry} ONBOOK_TEST_DATABASE=${database} pnpm test

Ctrl-C stops them. The data stays.`);

  const fallen = await Promise.race([
    new Promise<null>((done) =>
      signal.aborted ? done(null) : signal.addEventListener("abort", () => done(null)),
    ),
    // Three brokers are there to be killed one at a time, so only the end of the last one ends the cluster.
    Promise.all(stack.brokers.map((broker) => broker.ended())).then(() => stack.brokers[0]),
    ...[stack.registry, stack.postgres].map((server) => server.ended().then(() => server)),
  ]);
  await stack.stop();
  if (fallen) throw new Error(`${fallen.name} ended, so the others were stopped. See ${fallen.log}.`);
}

const flags = new Command("pnpm services")
  .description("Run real Kafka, a schema registry and Postgres as local processes. Port 0 picks a free port.")
  .option("--data <DIR>", "where their data is kept", defaultData())
  .addOption(new Option("--brokers <N>", "number of Kafka brokers").choices(["1", "3"]).default("1"))
  .option("--kafka-port <PORT>", "the first of two ports in a row for each broker", portUpTo(65_530), 9092)
  .option("--registry-port <PORT>", "the registry's port", portUpTo(65_535), 8081)
  .option("--postgres-port <PORT>", "Postgres's port", portUpTo(65_535), 5433)
  .parse()
  .opts<Flags>();

const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());

try {
  await serve(flags, interrupt.signal);
} catch (error) {
  if (!interrupt.signal.aborted) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
