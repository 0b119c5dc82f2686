import { writeFileSync } from "node:fs";
import { readSources } from "./avro.ts";
import { generate } from "./typescript.ts";

for (const [file, content] of Object.entries(generate(readSources()))) {
  writeFileSync(new URL(`../src/generated/${file}`, import.meta.url), content);
}
