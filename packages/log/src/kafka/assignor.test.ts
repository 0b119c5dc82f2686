import fc from "fast-check";
import { expect, test } from "vitest";
import { assign } from "./assignor.ts";

const member = (memberId, owned = []) => ({ memberId, topics: ["t"], owned: { t: owned } });
const round = (members, count) => [...assign(members, count)].map(([id, { t }]) => member(id, t));

test("a third member takes one of four partitions, and only after its owner has given it up", () => {
  const first = round([member("a", [0, 1]), member("b", [2, 3]), member("c")], 4);
  expect(first).toEqual([member("a", [0, 1]), member("b", [2]), member("c", [])]);
  expect(round(first, 4)).toEqual([member("a", [0, 1]), member("b", [2]), member("c", [3])]);
});

test("a member gets only the topics that it reads", () => {
  const assigned = assign([member("a"), { memberId: "b", topics: ["u"], owned: {} }], 2);
  expect(Object.fromEntries(assigned)).toEqual({ a: { t: [0, 1] }, b: { u: [0, 1] } });
});

test("a partition that two members claim is left with one", () => {
  expect(round([member("a", [0]), member("b", [0])], 2)).toEqual([member("a", [0]), member("b", [1])]);
});

test("from any ownership, two rounds give an even spread, and nobody takes a partition that another owns", () => {
  const owners = fc.array(fc.integer({ min: 0, max: 7 }), { minLength: 1, maxLength: 24 });
  const property = fc.property(owners, fc.integer({ min: 1, max: 6 }), (ownerOf, size) => {
    const all = ownerOf.map((_, partition) => partition);
    const ownedBy = (index) => all.filter((partition) => ownerOf[partition] === index);
    const first = round(
      Array.from({ length: size }, (_, index) => member(`${index}`, ownedBy(index))),
      all.length,
    );
    const second = round(first, all.length);

    for (const [index, { owned }] of first.entries()) {
      expect(
        owned.t.filter((partition) => ownerOf[partition] !== index && ownerOf[partition] < size),
      ).toEqual([]);
      expect(second[index].owned.t).toEqual(expect.arrayContaining(owned.t));
      const moved = ownedBy(index).filter((partition) => !owned.t.includes(partition));
      if (moved.length > 0) expect(owned.t.length).toBeGreaterThanOrEqual(Math.floor(all.length / size));
    }
    const counts = second.map(({ owned }) => owned.t.length);
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    expect(second.flatMap(({ owned }) => owned.t).sort((a, b) => a - b)).toEqual(all);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
