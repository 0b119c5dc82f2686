import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const LAYERS = ["schemas", "packages", "services"];
const folders = (layer) => readdirSync(join(root, layer)).map((name) => `${layer}/${name}`);
const units = ["schemas", ...folders("packages"), ...folders("services")].filter((unit) =>
  existsSync(join(root, unit, "package.json")),
);
const unitOf = (path) => units.find((unit) => path.startsWith(`${unit}/`));
const layerOf = (unit) => LAYERS.indexOf(unit.split("/")[0]);

function sources(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory())
      return ["node_modules", "dist", "testing", ".venv"].includes(entry.name) ? [] : sources(path);
    return /(?<!\.test)\.tsx?$/.test(path) ? [path] : [];
  });
}

function fault(file, specifier) {
  const from = unitOf(file);
  if (/^kafkajs($|[/-])/.test(specifier) && from !== "packages/log")
    return "only packages/log imports kafkajs";
  if (specifier.startsWith(".")) {
    const target = posix.join(posix.dirname(file), specifier);
    return unitOf(target) === from || target === "package.json"
      ? null
      : "another package is imported by name";
  }
  const name = /^@onbook\/([^/]+)/.exec(specifier)?.[1];
  if (!name) return null;
  const to = units.find((unit) => posix.basename(unit) === name);
  if (!to || layerOf(to) > layerOf(from)) return "imports point from services to packages to schemas";
  return to.startsWith("services/") && to !== from && from !== "services/cli"
    ? "only cli imports services"
    : null;
}

function faults(file, text) {
  return [...text.matchAll(/\b(?:from |import |import\(\s*|require\(\s*)"([^"]+)"/g)].flatMap(
    ([, specifier]) => {
      const rule = fault(file, specifier);
      return rule ? [`${file} imports ${specifier}: ${rule}`] : [];
    },
  );
}

test("the source keeps to the import rules", () => {
  const files = LAYERS.flatMap(sources);
  expect(files).toContain("packages/log/src/index.ts");
  expect(files.flatMap((file) => faults(file, readFileSync(join(root, file), "utf8")))).toEqual([]);
});

test("no package depends on itself through others", () => {
  const needs = new Map(
    units.map((unit) => {
      const { name, dependencies = {} } = JSON.parse(readFileSync(join(root, unit, "package.json"), "utf8"));
      return [name, Object.keys(dependencies)];
    }),
  );
  const cycles = (path) =>
    needs
      .get(path.at(-1))
      .flatMap((next) => (path.includes(next) ? [[...path, next]] : cycles([...path, next])));
  expect([...needs.keys()].flatMap((name) => cycles([name]))).toEqual([]);
});

test.each([
  ["services/coach/src/a.ts", 'import type { Kafka } from "kafkajs";'],
  ["services/coach/src/a.ts", 'await import("@onbook/gateway");'],
  ["packages/log/src/a.ts", 'export * from "@onbook/coach";'],
  ["packages/log/src/a.ts", 'import "../../store/src/index.ts";'],
  ["schemas/src/a.ts", 'import { cut } from "@onbook/service";'],
  ["services/cli/src/a.ts", 'import { launch } from "@onbook/infra";'],
])("%s may not say %s", (file, text) => {
  expect(faults(file, text)).toHaveLength(1);
});
