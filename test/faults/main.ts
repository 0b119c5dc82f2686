import { readFileSync } from "node:fs";
import { Option } from "commander";
import { judge, record, trialCommand, upTo } from "./command.ts";
import { alone, FAULT_KINDS, plan } from "./plan.ts";

const command = trialCommand(
  "pnpm faults",
  "Runs agents through Onbook under faults, on services of its own, and checks the history.",
)
  .option("--faults <N>", "how many faults", upTo(5000), 50)
  .option("--minutes <N>", "begin no wave of faults after this long", upTo(600), 60)
  .option("--one-by-one", "each kind of fault once and alone, to measure what it does")
  .addOption(new Option("--brokers <N>", "the size of the Kafka cluster").choices(["1", "3"]).default("1"))
  .addOption(new Option("--embedded", "strike one onbook up, with no Kafka").conflicts("brokers"))
  .option("--check <FILE>", "only check a history that an earlier run saved")
  .parse();

const options = command.opts();
const setup = options.embedded ? "embedded" : "kafka";
judge(
  options.check
    ? JSON.parse(readFileSync(options.check, "utf8"))
    : await record(command, {
        setup,
        brokers: options.brokers === "3" ? 3 : 1,
        waves: options.oneByOne ? FAULT_KINDS[setup].map(alone) : plan(options.seed, setup),
        most: { faults: options.faults, ms: options.minutes * 60_000 },
        calmMs: 2000,
      }),
);
