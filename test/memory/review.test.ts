import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { evolve, examplesOf, memorySettings } from "@onbook/memory";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Answer, remind, SILENT } from "../support/memory-model.ts";
import { bankOf, compacts, drive, given, looks, viewOf } from "./drive.ts";
import { inTurn, save, scripted, VIEW } from "./scripted.ts";

const STATUS =
  "The agent seems lost and has wasted three steps on the wrong folder. I doubt that it will finish.";
const bank = bankOf(["The site must be on port 8443.", "The certificate is in /etc/tls."], STATUS);

describe("the lean preset", () => {
  test("edits and reminds in one call, citing an entry that it has just saved", async () => {
    const calls = [save("Port 8443.", { id: "port", steps: [1], basis: "stated" })];
    const { model, review } = await scripted(() => ({
      ...remind("The task names port 8443.", "port"),
      calls,
    }));
    expect(await review()).toMatchObject({
      verdict: "reminded",
      cites: ["port"],
      edits: [{ entryId: "port", cites: [1], basis: "stated" }],
    });
    expect(model.requests).toHaveLength(1);
  });

  test("asks again, over the updated bank, when edits come with no verdict", async () => {
    const { model, review } = await scripted(
      inTurn({ calls: [save("Port 8443.")] }, remind("Port 8443.", "k2")),
    );
    expect(await review()).toMatchObject({
      verdict: "reminded",
      calls: [{ phase: "review" }, { phase: "decide" }],
    });
    expect(model.requests[1]).toMatchObject({
      tools: [],
      prompt: expect.stringContaining("[k2] Port 8443."),
    });
  });

  test("reads from the cache all that the review before it sent, but for the bank", async () => {
    const { model, agent } = await scripted(() => SILENT, { every: 1 });
    await drive(agent, given("Task. ".repeat(500), ...looks(5)));
    const bills = model.requests.map(({ bill }) => bill ?? { read: 0, written: 0, plain: 0 });
    expect(bills.slice(1).map(({ read }) => read)).toEqual(
      bills.slice(0, -1).map(({ read, written }) => read + written),
    );
    expect(Math.max(...bills.map(({ plain }) => plain))).toBeLessThan(200);
  });

  test("has a bank past its limit consolidated through the four tools", async () => {
    const merge = [1, 2, 3, 4].map((n) => ({ name: "memory_delete", arguments: { memory_id: `k${n}` } }));
    const { review } = await scripted(
      ({ prompt }) => ({
        ...SILENT,
        calls: prompt.includes("Consolidate") ? [...merge, save("a b c d")] : [],
      }),
      { bankLimit: 4 },
    );
    expect((await review({ bank: bankOf([..."abcd"]) })).edits).toEqual([]);
    const full = bankOf([..."abcde"]);
    const { edits } = await review({ bank: full });
    expect(edits.reduce(evolve, full).knowledge.map(({ content }) => content)).toEqual(["e", "a b c d"]);
  });
});

describe("guards", () => {
  const said = "The task requires that the site is served on port 8443, not 443.";
  const reminders = [{ step: 1, text: said }];
  const deleting = [{ name: "memory_delete", arguments: { memory_id: "k1" } }];
  const cases: [string, Answer][] = [
    ["cites no live entry", remind("Use TLS.")],
    ["cites no live entry", remind("Use TLS.", "k9")],
    ["cites no live entry", { ...remind("Use TLS.", "k1"), calls: deleting }],
    ["repeats the reminder of step 1", remind(`Note: ${said}`, "k1")],
    ["the limit is 600", remind("Use TLS. ".repeat(70), "k1")],
    [
      "quotes the private status",
      remind("You have WASTED three steps on the wrong folder, I doubt that.", "k1"),
    ],
  ];

  test.each(cases)("suppress a reminder, and keep its text: %s", async (reason, answer) => {
    const { review } = await scripted(() => answer);
    const { verdict, reminder, reason: given } = await review({ bank, reminders });
    expect([verdict, given]).toEqual(["suppressed", expect.stringContaining(reason)]);
    expect(answer.text).toContain(reminder);
  });

  test.each(cases)("are not part of the paper's method: %s", async (_, answer) => {
    const { review } = await scripted(() => answer, { preset: "paper" });
    expect((await review({ bank, reminders })).verdict).toBe("reminded");
  });

  test("let a reminder be given again after a compaction", async () => {
    const { review } = await scripted(() => remind(said, "k1"));
    expect((await review(viewOf(given("Task.", compacts()), { bank, reminders }))).verdict).toBe("reminded");
  });
});

describe("arms", () => {
  const many = bankOf([
    "An nginx certificate is needed.",
    "TLS keys.",
    ...Array.from({ length: 20 }, (_, n) => `Fact${n}`),
  ]);

  test("always offers no silence, and speaks even if the model does not", async () => {
    const { model, review } = await scripted(() => SILENT, { arm: "always" });
    expect(await review({ bank: many })).toMatchObject({ verdict: "reminded", cites: ["k1"] });
    expect(model.requests[0]?.system).not.toContain("no_intervention");
  });

  test("full-bank hands over every entry and never the status", async () => {
    const { review } = await scripted(() => ({ calls: [save("New.")] }), { arm: "full-bank" });
    expect(await review({ bank })).toMatchObject({
      reminder: "- The site must be on port 8443.\n- The certificate is in /etc/tls.\n- New.",
      calls: [{ phase: "edit" }],
    });
  });

  test("advisor has no bank and no tools", async () => {
    const { model, review } = await scripted(() => ({ ...remind("No certificate."), calls: [save("x")] }), {
      arm: "advisor",
    });
    expect(await review({ bank })).toMatchObject({ verdict: "reminded", edits: [] });
    expect(model.requests[0]).toMatchObject({ tools: [], prompt: expect.not.stringContaining("<bank>") });
  });

  test("retrieval hands over the top 10, by words and, given a server, by meaning", async () => {
    let status = 200;
    const server = createServer(async (request, response) => {
      const { input } = (await json(request)) as { input: string[] };
      const data = input.map((text, index) => ({
        index,
        embedding: /TLS|error/.test(text) ? [1, 0] : [0, 1],
      }));
      response.writeHead(status).end(JSON.stringify({ data }));
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close());
    const embeddingsUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const retrieve = async (settings: object) =>
      (await scripted(() => ({ text: "<no_edits/>" }), { arm: "retrieval", ...settings })).review({
        bank: many,
      });

    const byWords = await retrieve({});
    expect([byWords.cites.length, byWords.cites.includes("k1"), byWords.cites.includes("k2")]).toEqual([
      10,
      true,
      false,
    ]);
    expect((await retrieve({ embeddingsUrl })).reminder).toMatch(/^- An nginx.*\n- TLS keys\.(\n.*){8}$/);
    status = 400;
    expect(await retrieve({ embeddingsUrl })).toMatchObject({
      cites: byWords.cites,
      reason: expect.stringContaining("BM25 alone"),
    });
  });

  test("off calls nothing", async () => {
    const { model, review } = await scripted(() => SILENT, { arm: "off" });
    expect([(await review()).verdict, model.requests]).toEqual(["skipped", []]);
  });
});

test.each(["lean", "paper"])(
  "an example holds the %s prompts as sent, and replies that give the same review",
  async (preset) => {
    const answer = { ...remind("Mind the port.", "k2"), calls: [save("Port 8443.", { steps: [2] })] };
    const first = await scripted(() => answer, { memoryModel: "openai:m", preset });
    const review = await first.review();
    const examples = examplesOf(memorySettings.parse(first.settings), VIEW, review);
    expect(examples.map(({ messages, tools }) => ({ messages, tools }))).toEqual(
      first.model.requests.map(({ body: { messages, tools } }) => ({ messages, tools })),
    );
    const replies = examples.map(({ reply }) => ({
      text: reply.content,
      calls: reply.tool_calls?.map((call) => call.function) ?? [],
    }));
    const again = await (await scripted(inTurn(...replies), { memoryModel: "openai:m", preset })).review();
    expect(again).toMatchObject({ verdict: "reminded", reminder: review.reminder, edits: review.edits });
  },
);
