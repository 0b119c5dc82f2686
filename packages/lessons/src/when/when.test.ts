import { matchesAny, pattern } from "@onbook/service";
import fc from "fast-check";
import { expect, test } from "vitest";
import { argumentTexts } from "./argument-texts.ts";
import { requiredText } from "./required-text.ts";
import { callsIn, compileWhen, WhenIndex } from "./when.ts";

const matches = (source: string, given: string) =>
  compileWhen({ tool: null, arguments: source })({ name: "bash", arguments: given });

test.each([
  ["plain", '{"command":"rm -rf /data"}'],
  ["escaped", '{"command":"\\u0072m\\u0020-rf \\/data"}'],
  ["spaced", '{ "command" :\n"  rm \\t -rf   /data\\n" }'],
  ["over two lines", JSON.stringify({ command: "rm -r\\\nf /data" })],
  ["as words", '{"command":["rm","-rf","/data"]}'],
  ["nested", '{"steps":[{"run":{"line":"rm -rf /data"}}]}'],
  ["encoded twice", JSON.stringify({ input: '{"command":"\\u0072m -rf /data"}' })],
  ["under a repeated key", '{"command":"rm -rf /data","command":"ls"}'],
  ["cut off", '{"command":"\\u0072m -rf /data'],
  ["not JSON", "rm  -rf /data"],
])("a command is found when it is %s", (_name, given) => {
  expect(matches("^rm -rf /data$", given)).toBe(true);
  expect(matches("^rm -rf /$", given)).toBe(false);
});

test.each(['"amount":1000[,}]', '"amount": 1000\\b', '"amount":\\s*\\d{4}'])("%s finds a field", (source) => {
  const spellings = ['{"amount":1000}', '{ "\\u0061mount"  : 1e3, "to": 1 }', '{"amount":1000.00}'];
  expect(spellings.map((given) => matches(source, given))).toEqual([true, true, true]);
  expect(matches(source, '{"amount":100}')).toBe(false);
});

test("a key alone is no string, and a long number keeps its digits", () => {
  expect(matches("^force$", '{"force":false}')).toBe(false);
  expect(matches("12345678901234567891", '{"id": 12345678901234567891}')).toBe(true);
});

test("the texts do not depend on how the JSON is spelled", () => {
  const escaped = (json: string) =>
    json.replace(/"(?:[^"\\]|\\.)*"/g, (text) => {
      const units = JSON.parse(text).split("");
      return `"${units.map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join("")}"`;
    });
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (value) => {
    expect(argumentTexts(escaped(JSON.stringify(value, null, 2)))).toEqual(
      argumentTexts(JSON.stringify(value)),
    );
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test("deep or long arguments are read", () => {
  expect(matches("^x$", `${"[".repeat(100_000)}"x"`)).toBe(true);
  expect(matches("^(a+)+$", JSON.stringify({ text: `${"a".repeat(50_000)}b` }))).toBe(false);
});

test("every match of a pattern holds its required text", () => {
  const pieces =
    "a b ab \\. . | ( ) (?: (?i) (?s) * + ? {0,2} {2} { [ab] [^]] \\x61 \\141 \\b \\pL ^ \\Q \\E 😀";
  const joined = (from: string[], maxLength: number) =>
    fc.array(fc.constantFrom(...from), { maxLength, size: "max" }).map((parts) => parts.join(""));
  const texts = fc.array(joined([..."abA.{😀"], 4), { minLength: 20 });
  const property = fc.property(joined(pieces.split(" "), 5), texts, (source, tried) => {
    if (!pattern.safeParse(source).success) return;
    for (const text of tried.filter(matchesAny([source]))) expect(text).toContain(requiredText(source));
  });
  fc.assert(property, { seed: 17, numRuns: 3000 });
  expect(["^git push\\s+(-f|--force)", "a\\.py?", "a|b"].map(requiredText)).toEqual(["git push", "a.p", ""]);
});

test("an index finds the lessons of a call among many, and passes over a pattern that is not valid", () => {
  const lesson = (tool: string | null, given: string | null) => ({ when: { tool, arguments: given } });
  const wanted = [lesson("refund", null), lesson("^mcp__", "order-77\\b"), lesson(null, "(?i)ORDER")];
  const others = Array.from({ length: 5000 }, (_, n) => lesson("refund", `^item-${n}$`));
  const index = new WhenIndex([
    lesson("(", null),
    lesson(null, null),
    lesson("^refund", null),
    ...others,
    ...wanted,
  ]);
  const call = { name: "mcp__shop__refund", arguments: '{"id":"order-77"}' };
  expect(index.matching(call)).toEqual(wanted);
  expect(index.matching(call, ({ when }) => when.tool === null)).toEqual([wanted[2]]);
});

test("a command in the text of a reply is a call of the tool `shell`", () => {
  expect(callsIn({ text: "Next:\n```bash\nrm -rf x\n```", toolCalls: [] })).toEqual([
    { id: "", name: "shell", arguments: "rm -rf x" },
  ]);
});
