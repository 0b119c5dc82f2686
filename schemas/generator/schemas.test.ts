import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readSources } from "./avro.ts";
import { breaksIn, readReleased } from "./compatibility.ts";
import { generate } from "./typescript.ts";

const sources = readSources();
const files = generate(sources);
const current = () => JSON.parse(files["definitions.json"]);
const released = readReleased();

test("every type and field has a doc, and every enum a default", () => {
  const lacking = [...sources.shared, ...sources.events.map(({ schema }) => schema)].flatMap((named) => {
    const parts = [named, ...(named.type === "record" ? named.fields : [])];
    const undocumented = parts.filter(({ doc }) => !doc?.trim()).map(({ name }) => `${named.name}: ${name}`);
    return named.type === "enum" && !named.default ? [...undocumented, named.name] : undocumented;
  });
  expect(lacking).toEqual([]);
});

test.each(Object.keys(files))("generated/%s is current; if not, run pnpm generate", (file) => {
  expect(readFileSync(new URL(`../src/generated/${file}`, import.meta.url), "utf8")).toBe(files[file]);
});

test("the schemas read the events of every release, and suit its readers", () => {
  expect(Object.keys(released)).toContain("0.1.0");
  expect(breaksIn(current(), released)).toEqual([]);
});

test("docs/events.md names every event", () => {
  const page = readFileSync(new URL("../../docs/events.md", import.meta.url), "utf8");
  expect(Object.keys(current()).filter((type) => !page.includes(`\`${type}\``))).toEqual([]);
});

describe("the compatibility check", () => {
  const field = (record, name) => record.fields.find((one) => one.name === name);
  const drop = (record, name) => record.fields.splice(record.fields.indexOf(field(record, name)), 1);
  const breaksAfter = (change) => {
    const changed = current();
    change(changed);
    return breaksIn(changed, { "0.1.0": released["0.1.0"] }).join("\n");
  };

  test.each([
    [
      "a required field is added",
      (d) => d.RunEnded.schema.fields.push({ name: "x", type: "int" }),
      "cannot read",
    ],
    ["a required field is removed", (d) => drop(d.StepObserved.schema, "stepId"), "breaks readers"],
    [
      "a field with a default is renamed",
      (d) => (field(d.RunEnded.schema, "reason").name = "why"),
      "is gone",
    ],
    [
      "an enum loses a symbol",
      (d) => field(d.StatusUpdated.schema, "actor").type.symbols.pop(),
      "Actor.fork",
    ],
    ["a type changes", (d) => (field(d.RunMuted.schema, "muted").type = "string"), "cannot read"],
    ["a number widens", (d) => (field(d.StatusUpdated.schema, "step").type = "double"), "breaks readers"],
    [
      "a field becomes nullable",
      (d) => (field(d.RunMuted.schema, "muted").type = ["null", "boolean"]),
      "breaks readers",
    ],
    [
      "a union gains a branch",
      (d) => field(d.RunStarted.schema, "policy").type.push("int"),
      "breaks readers",
    ],
    ["a union loses a branch", (d) => field(d.RunStarted.schema, "policy").type.pop(), "cannot read"],
    [
      "a nested record gains a required field",
      (d) => field(d.StepActed.schema, "toolCalls").type.items.fields.push({ name: "x", type: "int" }),
      "cannot read",
    ],
    [
      "an optional record gains a required field",
      (d) => field(d.StepActed.schema, "usage").type[1].fields.push({ name: "x", type: "int" }),
      "cannot read",
    ],
    ["an event is removed", (d) => delete d.RunEnded, "is gone"],
    ["an event changes topic", (d) => (d.RunEnded.topic = "memory.reviews"), "has moved"],
  ])("fails when %s", (_, change, complaint) => {
    expect(breaksAfter(change)).toContain(complaint);
  });

  test.each([
    ["a field with a default", (d) => d.RunEnded.schema.fields.push({ name: "x", type: "int", default: 0 })],
    ["an enum symbol", (d) => field(d.StatusUpdated.schema, "actor").type.symbols.push("robot")],
    ["an event", (d) => (d.RunPaused = d.RunEnded)],
  ])("allows adding %s", (_, change) => {
    expect(breaksAfter(change)).toBe("");
  });
});
