// The peak memory of an embedded `onbook up` on an empty folder, up to its first verdicts. Linux only: it reads /proc.
import { randomRun, startEmbedded } from "./embedded.ts";
import { printTable } from "./speed/report.ts";
import { memoryMb } from "./speed/usage.ts";

const STARTS = 5;
const TARGET_MB = 500;

const rows = [];
for (let start = 1; start <= STARTS; start++) {
  const began = performance.now();
  const up = await startEmbedded();
  try {
    await up.review({ first: randomRun("first", 5, 1000) });
    rows.push({ start, seconds: (performance.now() - began) / 1000, "peak MB": memoryMb(up.pid) });
  } finally {
    await up.stop();
  }
}
printTable(rows);
const highest = Math.max(...rows.map((row) => row["peak MB"]));
console.log(`\nThe highest peak is ${highest.toFixed(0)} MB, against a target of ${TARGET_MB} MB.`);
process.exitCode = highest <= TARGET_MB ? 0 : 1;
