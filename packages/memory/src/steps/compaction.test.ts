import { expect, test } from "vitest";
import { methodOf } from "../method.ts";
import { promptFor, userText } from "../prompt/prompt.ts";
import { agentWith, drive } from "../testing/drive.ts";
import { bankOf, fails, given, looks, type Move, runs, talks, viewOf } from "../testing/given.ts";

const summarises = (summary: string): Move => ({ ...talks("", summary), compaction: true });
const TASK = "Fix the parser. You must not change the tests. The server must listen on port 8443.";

async function reminderAfter(summary: string, ...moves: Move[]): Promise<string | null | undefined> {
  const { reviews } = await drive(agentWith({}), given(TASK, ...moves, summarises(summary)));
  return reviews.at(-1)?.reminder;
}

test("rules say only what the summary dropped", async () => {
  expect(await reminderAfter("The server has to listen on port 8443. I changed the tests.")).toBe(
    "Before the context was compacted, the user had said:\n- You must not change the tests.",
  );
  expect(await reminderAfter("Don't change any test. The server listens on port 443.")).toMatch(
    /said:\n- The server must listen on port 8443\.$/,
  );
  expect(await reminderAfter("Don't change any test. The server listens on port 8443.")).toBeNull();
});

test("rules recall a dead end that is recent or repeated, and not one that was put right or left behind", async () => {
  const moves = [
    fails("cat old.txt", "cat: old.txt: No such file or directory"),
    ...[1, 2].map(() => fails("pip install lxml", "error: no network")),
    ...looks(20),
    fails("make", "error: missing separator"),
    runs("make"),
    fails("cargo build", "error: linker cc not found"),
  ];
  const reminder = await reminderAfter(TASK, ...moves);
  expect(reminder).toMatch(
    /^The summary leaves out these failures:\n- .*cargo build.*\n- .*pip install lxml.*network$/,
  );
  expect(
    await reminderAfter(`${TASK}\ncargo build failed with an error: the linker cc was not found.`, ...moves),
  ).not.toContain("cargo");
});

test("a compaction in the middle of a batch is not lost to a later reminder", async () => {
  const failure = fails("make", "error: missing separator");
  const view = viewOf(given(TASK, summarises("Some work was done."), failure, failure), {
    read: 0,
    covered: 0,
  });
  const { reminder } = await agentWith({}).review(view, new AbortController().signal);
  expect(reminder).toMatch(/failed the same way 2 times[\s\S]*not change the tests/);
});

test("a model is told of the compaction until a review has read it, with the entries that the summary lacks", () => {
  const bank = bankOf(["The server must listen on port 8443.", "The key is in /etc/ssl/site.pem."]);
  const run = given(TASK, ...looks(2), summarises("The server listens on port 8443."), ...looks(2));
  const prompt = (read: number, preset: "lean" | "paper" = "lean"): string =>
    userText(
      promptFor(methodOf({ memoryModel: "anthropic:any", preset }), viewOf(run, { bank, read }), "decide"),
    );
  expect(prompt(3)).toMatch(/At step 4 the agent replaced its history.*lacks these entries: k2\./);
  expect(prompt(4)).not.toContain("replaced its history");
  expect(prompt(3, "paper")).not.toContain("replaced its history");
});
