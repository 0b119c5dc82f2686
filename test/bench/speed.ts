// Measures speed on a Kafka, a registry and a Postgres of its own. Linux only: it reads /proc.
// Usage: pnpm bench [NAME...] [--size FRACTION] [--profile DIR]
import { cpus, loadavg, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { launch } from "@onbook/infra";
import { build } from "../../infra/build.ts";
import { BENCHMARKS } from "./speed/benchmarks.ts";
import { printTargets, type Target } from "./speed/report.ts";
import { Rig } from "./speed/rig.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: "string", default: "1" }, profile: { type: "string" } },
});
const size = Number(values.size);
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name)) || !(size > 0 && size <= 1)) {
  console.error(`Usage: pnpm bench [${Object.keys(BENCHMARKS).join("|")}]... [--size 0.1] [--profile DIR]`);
  process.exit(2);
}

await build();
const stack = await launch({ report: console.error });
const servers = { Kafka: stack.brokers[0].pid as number, Postgres: stack.postgres.pid as number };
const profile = values.profile && resolve(values.profile);
const targets: Target[] = [];
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}, size ${size}`,
);
try {
  for (const name of names) {
    console.log(`\n## ${name} (load average before: ${loadavg()[0].toFixed(1)})`);
    const rig = new Rig({ addresses: stack.addresses, servers, size, profile });
    try {
      targets.push(...(await BENCHMARKS[name](rig)));
    } catch (error) {
      console.error(error);
      process.exitCode = 1;
    } finally {
      await rig.stop();
    }
  }
} finally {
  await stack.stop();
}
printTargets(targets);
if (size === 1 && targets.some((target) => !target.met)) process.exitCode = 1;
