// Times every call that the console's pages make, over HTTP, on a fleet, on a tenth of it, and for two of its teams.
// Usage: pnpm bench:console POSTGRES_URL [RUNS] [--steps N] [--keep] [--only REGEX] [--samples N] [--plans]
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { consoleSettings, startConsole } from "@onbook/console";
import { openEmbeddedLog } from "@onbook/log";
import { failureSettings } from "@onbook/memory/failure";
import { createContext } from "@onbook/service";
import { dropSchema, openPostgres } from "@onbook/store";
import { logPlans, type PlanLog, summaryOf } from "./console-plans.ts";
import { seedFleet } from "./console-seed.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    keep: { type: "boolean", default: false },
    plans: { type: "boolean", default: false },
    only: { type: "string", default: "" },
    steps: { type: "string", default: "100" },
    samples: { type: "string", default: "40" },
  },
});
const [url, count = "10000"] = positionals;
if (!url)
  throw new Error(
    "Usage: pnpm bench:console POSTGRES_URL [RUNS] [--steps N] [--keep] [--only REGEX] [--samples N] [--plans]",
  );
const SIZES = [Number(count) / 10, Number(count)];
const [WARM_UPS, SAMPLES, TARGET_MS] = [3, Number(flags.samples), 200];
const STEPS = Number(flags.steps);
const TEAMS = ["large", "small"];
const tokenOf = (who: string): string => `${who}-0123456789abcdef`;

/** Each call, given a run that differs from sample to sample, so that its rows are not the ones just read. */
const CALLS: [page: string, path: (run: string) => string][] = [
  ...["/info", "/health", "/modes"].map((path) => on("every", path)),
  ...[
    "/runs?limit=1",
    "/runs?state=all&limit=20",
    "/runs?state=attention&limit=20",
    "/runs?state=ended&limit=20",
    "/runs?state=all&limit=20&label=team=team-3",
    "/runs?state=all&limit=20&label=ticket=t77",
    "/runs?state=all&limit=20&search=build",
    "/runs?state=all&limit=20&search=nowhere",
    "/runs?state=all&limit=20&search=service+77+fix",
    "/runs?state=all&limit=20&outcome=failed&label=team=team-3&label=team=team-4",
    "/activity?range=1h",
    "/activity?range=30d",
    "/labels",
    "/arms",
    "/reminders?limit=3",
    "/failures?limit=3",
  ].map((path) => on("fleet", path)),
  ...["", "/outline", "/steps?from=38&limit=43", "/reviews?from=38&limit=43", "/bank", "/bank?at=50"].map(
    (part) => on("run", `/runs/RUN${part}`),
  ),
  ...["/outline", "/steps?from=1958&limit=43", "/reviews?from=1958&limit=43", "/bank?at=1500"].map((part) =>
    on("long run", `/runs/run-0${part}`),
  ),
  on("reminders", "/reminders?limit=25"),
  ...["/failures?limit=12", "/failures/f0/runs?limit=10", "/loops?limit=8"].map((path) =>
    on("failures", path),
  ),
  on("generations", "/generations"),
  on("generations", "/diff?b=again&limit=20"),
  ...["day", "team", "model", "ticket", "day&label=team=team-3"].map((by) => on("cost", `/costs?by=${by}`)),
  on("eval", "/eval?newest=2000"),
  on("eval", "/eval/labels?newest=2000"),
  on("modes", "/modes/matches?label=team=team-3"),
  on("health", "/dead-letters?limit=20"),
];

function on(page: string, path: string): (typeof CALLS)[number] {
  return [page, (run) => path.replace("RUN", run)];
}

const cleanUps: (() => Promise<unknown>)[] = [];

async function serve(runs: number, databaseUrl: string): Promise<{ url: string; plans: PlanLog }> {
  const quiet = createContext("silent");
  const database = await openPostgres(databaseUrl, `bench_console_${runs}_${STEPS}`, quiet);
  cleanUps.push(() => database.close());
  if (!flags.keep) cleanUps.push(() => dropSchema(database, database.schema));
  const seededAt = await seedFleet(database, runs, STEPS);
  // The clock stands still, so that the live runs are as fresh however long ago they were written.
  const context = { ...quiet, now: () => seededAt };

  const folder = await mkdtemp(join(tmpdir(), "onbook-bench-"));
  const log = await openEmbeddedLog({ path: join(folder, "log.db"), partitions: 4 }, context);
  cleanUps.push(() => log.close().finally(() => rm(folder, { recursive: true })));
  const settings = {
    ...consoleSettings.parse({
      consolePort: 0,
      consoleToken: [tokenOf("fleet")],
      teamConsole: TEAMS.map((team) => `${team}=${tokenOf(team)}`),
    }),
    host: "127.0.0.1",
    token: [],
    team: [],
    mask: [],
    maskPersonal: [],
    ...failureSettings.parse({}),
  };
  const plans = logPlans(database);
  const running = await startConsole(
    settings,
    { log, database: plans.database, rebuild: () => Promise.reject(new Error("not here")) },
    context,
  );
  cleanUps.push(() => running.stop());
  return { url: running.url, plans };
}

async function time(address: string, who = "fleet"): Promise<number> {
  const began = performance.now();
  const response = await fetch(address, { headers: { "x-onbook-token": tokenOf(who) } });
  const text = await response.text();
  // Run 0, the long one, is the small team's.
  if (response.status === 404 && who === "large" && address.includes("/run-0/")) return Number.NaN;
  if (!response.ok) throw new Error(`${address} answered ${response.status}: ${text}`);
  return performance.now() - began;
}

const quantile = (times: number[], share: number): number =>
  times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1] as number;

try {
  const consoles = await Promise.all(SIZES.map((runs) => serve(runs, url)));
  const largest = SIZES[1] as number;
  /** A run of the team's, as the seed shares them out. */
  const runOf = (who: string, runs: number, sample: number): number => {
    let run = 1 + ((sample * 7919) % (runs - 1));
    if (who === "small") return run - (run % 101);
    while (who === "large" && (run % 101 === 0 || run % 30 >= 20)) run = (run + 1) % runs;
    return run;
  };
  const sides = [
    ...SIZES.map((runs, index) => ({ title: `${runs} runs`, ...consoles[index], runs, who: "fleet" })),
    ...TEAMS.map((who) => ({ title: `${who} team`, ...consoles[1], runs: largest, who })),
  ];
  const columns = [
    "page",
    "call",
    ...sides.map(({ title }) => `p95 ms, ${title}`),
    "median ms",
    "to a tenth of the runs",
    ...TEAMS.map((who) => `${who} team to fleet`),
  ];
  console.log(`\n| ${columns.join(" | ")} |\n${"|---".repeat(columns.length)}|`);
  let slowest = 0;
  for (const [page, path] of CALLS) {
    if (!new RegExp(flags.only).test(`${page} ${path("ID")}`)) continue;
    const times = sides.map((): number[] => []);
    // The sides take turns, so that a busy moment of the machine falls on all.
    for (let sample = -WARM_UPS; sample < SAMPLES; sample++) {
      for (const [side, { url: at, runs, who }] of sides.entries()) {
        const took = await time(`${at}/api${path(`run-${runOf(who, runs, sample + WARM_UPS)}`)}`, who);
        if (sample >= 0) times[side]?.push(took);
      }
    }
    const p95 = times.map((side) => quantile(side, 0.95));
    const [tenth = 0, fleet = 0, ...teams] = times.map((side) => quantile(side, 0.5));
    const figures = [...p95, fleet, fleet / tenth, ...teams.map((median) => median / fleet)];
    slowest = Math.max(slowest, ...p95.filter(Number.isFinite));
    console.log(
      `| ${page} | ${path("ID")} | ${figures.map((figure) => (Number.isNaN(figure) ? "" : figure.toFixed(1))).join(" | ")} |`,
    );
    for (const { title, url: at, plans, runs, who } of flags.plans ? sides : []) {
      const found = await plans.during(() => time(`${at}/api${path(`run-${runOf(who, runs, 1)}`)}`, who));
      console.error(`## ${path("ID")}, ${title}: ${summaryOf(found)}\n\n${found.join("\n\n")}\n`);
    }
  }
  console.log(`\nThe slowest p95 is ${slowest.toFixed(1)} ms, against a target of ${TARGET_MS} ms.`);
  for (const [side, runs] of flags.only ? [] : SIZES.entries()) {
    const took = await time(`${consoles[side].url}/api/eval`);
    console.log(`onbook eval, which counts every run: ${took.toFixed(0)} ms for ${runs} runs.`);
  }
  process.exitCode = slowest < TARGET_MS ? 0 : 1;
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
