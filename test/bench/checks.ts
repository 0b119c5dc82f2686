// Measures checks on labelled runs of τ-bench and τ²-bench. docs/checks.md describes the folder and each part.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { build } from "../../infra/build.ts";
import { provision } from "../support/provision.ts";
import { latency, rulesThroughGateway, slowModel } from "./checks/gateway.ts";
import { type Half, readLabelled } from "./checks/labelled.ts";
import { measureModel } from "./checks/model.ts";
import { measureTools, objectionsOffline, reportRules } from "./checks/rules.ts";
import { printTargets, type Target } from "./speed/report.ts";
import { Rig } from "./speed/rig.ts";

const USAGE = `Usage: pnpm bench:checks FOLDER [--only offline|rules|slow|latency|model]... [--size 0.1]
         [--memory-model MODEL [--memory-url URL] | --prompts FOLDER [--without-call] [--readers N]]
         [--half tuning|held-out] [--cases 80]
FOLDER holds the labelled runs (see docs/checks.md). ONBOOK_TEST_LABELLED may name it instead.`;
const THROUGH_GATEWAY = { rules: rulesThroughGateway, slow: slowModel, latency };
const PARTS = ["offline", ...Object.keys(THROUGH_GATEWAY), "model"];
const HALVES: Half[] = ["tuning", "held-out"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true, default: PARTS },
    size: { type: "string", default: "1" },
    "memory-model": { type: "string" },
    "memory-url": { type: "string" },
    prompts: { type: "string" },
    "without-call": { type: "boolean", default: false },
    readers: { type: "string", default: "1" },
    half: { type: "string" },
    cases: { type: "string", default: "80" },
  },
});
const folder = positionals[0] ?? process.env.ONBOOK_TEST_LABELLED;
const [size, cases, readers] = [values.size, values.cases, values.readers].map(Number);
const halves = HALVES.filter((half) => half === (values.half ?? half));
const knowsParts = values.only.every((part) => PARTS.includes(part));
if (
  !folder ||
  !knowsParts ||
  !(size > 0 && size <= 1) ||
  !(cases >= 2 && readers >= 1) ||
  halves.length === 0
) {
  console.error(USAGE);
  process.exit(2);
}

const runs = readLabelled(folder);
const targets: Target[] = measureTools(folder);
const throughGateway = Object.entries(THROUGH_GATEWAY).filter(([name]) => values.only.includes(name));
if (values.only.includes("offline")) {
  console.log("\n## rules, with no gateway");
  const offline = reportRules(runs, await objectionsOffline(runs));
  if (!values.only.includes("rules")) targets.push(...offline);
}
if (throughGateway.length > 0) {
  await build();
  const { addresses, stop } = await provision();
  if (!addresses)
    throw new Error("These parts need Kafka, a registry and Postgres. --only offline does not.");
  try {
    for (const [name, measure] of throughGateway) {
      console.log(
        `\n## ${name}, through the gateway (size ${size}, load average before: ${loadavg()[0].toFixed(1)})`,
      );
      const rig = new Rig({ addresses, servers: {}, size });
      targets.push(...(await measure(rig, runs, folder).finally(() => rig.stop())));
    }
  } finally {
    await stop();
  }
}
if (values.only.includes("model")) {
  console.log("\n## a memory model");
  const { prompts, "memory-model": memoryModel, "memory-url": memoryUrl } = values;
  if (prompts)
    await measureModel(runs, {
      halves,
      cases,
      model: { folder: prompts, withoutCall: values["without-call"], readers },
    });
  else if (memoryModel) await measureModel(runs, { halves, cases, model: { memoryModel, memoryUrl } });
  else console.log("Not measured. Give --memory-model, or --prompts to have the prompts answered elsewhere.");
}
printTargets(targets);
if (size === 1 && targets.some((target) => !target.met)) process.exitCode = 1;
