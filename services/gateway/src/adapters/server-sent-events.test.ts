import fc from "fast-check";
import { expect, test } from "vitest";
import { serverSentEvents } from "./server-sent-events.ts";

test("a stream is cut between its events, whatever its line ends and however its bytes arrive", () => {
  const lineEnds = fc.array(fc.constantFrom("\n", "\r\n", "\r"), { minLength: 1 });
  const property = fc.property(lineEnds, fc.array(fc.nat(200)), (ends, cuts) => {
    const events = ends.map((end, n) => `event: e${end}data: ${n}${end}${end}`);
    const bytes = Buffer.from(`${events.join("")}data: cut`);
    const pieces: string[] = [];
    const splitter = serverSentEvents("text/event-stream")?.splitter((piece) => pieces.push(`${piece}`));
    const places = [0, ...cuts.sort((a, b) => a - b), bytes.length + 200];
    for (const [n, place] of places.slice(1).entries()) splitter?.feed(bytes.subarray(places[n], place));
    expect(pieces.join("")).toBe(events.join(""));
    expect(pieces.map((piece) => piece.trim()).filter(Boolean)).toEqual(events.map((event) => event.trim()));
    splitter?.end();
    expect(pieces.at(-1)).toBe("data: cut");
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});
