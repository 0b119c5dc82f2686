import fc from "fast-check";
import { expect, test } from "vitest";
import { TextFinder } from "./text-finder.ts";

test("it finds exactly the texts that a search for each would", () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "b", "q", " ", "界", "😀"), maxLength, size: "max" });
  const property = fc.property(
    fc.array(text(7), { maxLength: 60, size: "max" }),
    text(40),
    (texts, noise) => {
      const whole = noise + texts.filter((_, position) => position % 3 === 0).join("");
      const expected = texts.flatMap((one, position) => (whole.includes(one) ? position : []));
      expect(new TextFinder(texts).foundIn(whole)).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
