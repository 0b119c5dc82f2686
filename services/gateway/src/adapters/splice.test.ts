import fc from "fast-check";
import { expect, test } from "vitest";
import { insertion, memberAt, membersAt, splice } from "./splice.ts";

const value = fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\,:[]{} é🎭\n') });
const indent = fc.constantFrom("", "\t", " \r\n");

test("finds the bytes of every member of any array or object", () => {
  fc.assert(
    fc.property(fc.oneof(fc.array(value), fc.dictionary(fc.string(), value)), indent, (whole, space) => {
      const json = Buffer.from(` ${JSON.stringify(whole, null, space)} `);
      const found = membersAt(json, 0, Object.keys(whole)[0]).map(({ name, start, end }, index) => [
        name ?? String(index),
        JSON.parse(json.toString("utf8", start, end)),
      ]);
      expect(found).toEqual(Object.entries(JSON.parse(json.toString())));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("takes the member that JSON.parse takes, and leaves every other byte alone", () => {
  const json = Buffer.from('{"a":[0], "\\u0061": [1.0 ]}');
  const [item] = memberAt(json, 0, "a").members;
  expect(splice(json, [insertion(item?.end ?? 0, ",2")]).toString()).toBe('{"a":[0], "\\u0061": [1.0,2 ]}');
});
