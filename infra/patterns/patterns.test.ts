import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test, vi } from "vitest";
import { parseAst } from "vitest/node";
import { slowTextFor } from "./growth.ts";

const root = join(import.meta.dirname, "../..");
/** On the line above a pattern that only ever reads a short text, and followed by what keeps it short. */
const EXCUSE = "// Bounded input:";
/** Users' own patterns, which run under a time limit. */
const BUILT_AT_RUN_TIME = ["packages/transcripts/src/mask-settings.ts"];

function sources(folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory())
      return /^(?:node_modules|dist|testing|bench|generator|\..*)$/.test(entry.name) ? [] : sources(path);
    return /(?<!\.test|\.d)\.tsx?$/.test(path) ? [path] : [];
  });
}

const files = ["schemas", "packages", "services"]
  .flatMap(sources)
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

function literalsIn({ path, text }: { path: string; text: string }): { place: string; pattern: RegExp }[] {
  const found: { place: string; pattern: RegExp }[] = [];
  const visit = (node): void => {
    if (node.regex) {
      const lines = text.slice(0, node.start).split("\n");
      const pattern = new RegExp(node.regex.pattern, node.regex.flags);
      if (!lines.at(-2)?.includes(EXCUSE)) found.push({ place: `${path}:${lines.length}`, pattern });
    } else for (const name in node) if (node[name] && typeof node[name] === "object") visit(node[name]);
  };
  if (/[=(,:[|&?>!n]\s*\/[^/*]/.test(text))
    visit(parseAst(text, { lang: path.endsWith("x") ? "tsx" : "ts" }));
  return found;
}

function constructionsIn(text: string): number {
  const lines = text.split("\n");
  return lines.filter((line, index) => line.includes("RegExp(") && !lines[index - 1]?.includes(EXCUSE))
    .length;
}

const faultsOf = (patterns: { place: string; pattern: RegExp }[]) =>
  patterns.flatMap(({ place, pattern }) => {
    const text = slowTextFor(pattern);
    return text ? [`${place} is slow on ${JSON.stringify(text)}: ${`${pattern}`.slice(0, 160)}`] : [];
  });

test.each([
  /\s+$/,
  /(a+)+b/,
  /^\d*\d*x/,
  /<think>.*?<\/think>/s,
  /a.*b.*c/,
  /\b[\w-]+\.py/,
  /^\s*x/m,
  /(?<=a\w*)b/,
  /^(?:\w{1,50}-?){1,50}$/,
])("finds a text on which %s is slow", (pattern) => expect(slowTextFor(pattern)).toBeDefined());

test.each([/\s+/g, /(?<!\s)\s+$/, /^\d+\.\d+$/, /\w{1,200}@/, /"(?:[^"\\]|\\.)*"?/g, /(["'])\w+\1/])(
  "finds none for %s",
  (pattern) => expect(slowTextFor(pattern)).toBeUndefined(),
);

test("every pattern that is written out in the source takes linear time", () => {
  const patterns = files.flatMap(literalsIn);
  expect(patterns.length).toBeGreaterThan(200);
  expect(faultsOf(patterns)).toEqual([]);
});

test("so does every pattern that the source puts together", async () => {
  const builders = files.filter(
    ({ path, text }) => text.includes("RegExp(") && !BUILT_AT_RUN_TIME.includes(path),
  );
  const built: { place: string; pattern: RegExp }[] = [];
  const construct = (target: RegExpConstructor, args: [string, string]) => {
    const pattern = new target(...args);
    const caller = new Error().stack?.split("\n")[2] ?? "";
    built.push({ place: relative(root, caller.slice(caller.indexOf("/")).split(":")[0] ?? ""), pattern });
    return pattern;
  };
  vi.stubGlobal("RegExp", new Proxy(RegExp, { construct }));
  for (const { path } of builders) await import(join(root, path));
  vi.unstubAllGlobals();

  const builtIn = (path: string) => built.filter(({ place }) => place === path);
  // A pattern that is built only when a function is called cannot be checked. Use `matchesAny`, or build it at the top.
  const unseen = builders.filter(({ path, text }) => builtIn(path).length < constructionsIn(text));
  expect(unseen.map(({ path }) => path)).toEqual([]);
  expect(faultsOf(builders.flatMap(({ path }) => builtIn(path)))).toEqual([]);
});
