import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { readSources } from "./avro.ts";
import { breaksIn, readReleased } from "./compatibility.ts";
import { generate } from "./typescript.ts";

const { release } = parseArgs({ options: { release: { type: "string" } } }).values;
const files = generate(readSources());
const definitions = files["definitions.json"] as string;

const breaks = breaksIn(JSON.parse(definitions), readReleased());
if (breaks.length > 0) {
  console.error(breaks.join("\n"));
  process.exit(1);
}
for (const [file, content] of Object.entries(files)) {
  writeFileSync(new URL(`../src/generated/${file}`, import.meta.url), content);
}
if (release)
  writeFileSync(new URL(`../released/${release}.json`, import.meta.url), definitions, { flag: "wx" });
