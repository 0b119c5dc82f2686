import { readFile } from "node:fs/promises";
import { makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { missingProgram, teachingRuns } from "../lessons/runs.ts";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { eventually, MODES, type Mode, Stack } from "../support/stack.ts";
import { accessibilityFaults, chromiumPath, open, tabTo } from "./browser.ts";
import { play, stuckRun } from "./runs.ts";

const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script><b id="bold">x</b>`;
const OTHER_PAGES = ["/runs/stuck?step=3", "/runs/stuck?compare=again&pane=bank", "/nowhere"];
const PHONE = { width: 375, height: 700 };
const outcome = (runId, reward) => makeEvent("OutcomeReported", { runId, at: Date.now(), reward });
const steps = (runId, from, to) =>
  Array.from({ length: to - from + 1 }, (_, n) => [observed(runId, from + n), acted(runId, from + n)]).flat();
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });

describe.skipIf(!chromiumPath)("in Chromium", () => {
  const stack = new Stack(MODES.at(-1) as Mode);
  beforeAll(() => stack.start("up", ["--memory-model", "rules"]));
  afterAll(() => stack.stop());

  test("an empty console says how to connect an agent, and fills when one does", async () => {
    const page = await open(stack.url);
    await page.getByText(`export ANTHROPIC_BASE_URL=${stack.gatewayUrl}`).waitFor();
    await play(stack, stuckRun("stuck", 4, { labels: { team: "build" } }));
    await stack.publish([started("calm"), observed("calm", 1)]);
    await page.getByRole("link", { name: "The task of calm." }).waitFor();
    await eventually(async () =>
      expect(await page.locator("tbody tr").first().innerText()).toMatch(/stuck.*looping.*failing/s),
    );
  });

  test("an open page stops showing a run that is forgotten", async () => {
    await stack.publish([started("private"), observed("private", 1)]);
    const page = await open(`${stack.url}/runs/private`);
    await page.getByText("observation 1").first().waitFor();
    await stack.cli("forget", "private");
    await eventually(async () =>
      expect(await page.locator("body").innerText()).not.toMatch(/observation 1|The task of/),
    );
  });

  test("a reminder leads from the fleet to its entry, and on to the step that it came from, by keyboard alone", async () => {
    const [reminder] = (await stack.api("/reminders")).reminders;
    const { reviews } = await stack.api(`/runs/stuck/reviews?from=${reminder.step}`);
    const entry = reviews[0].entries.find(({ cites }) => cites.some((step) => step > 1));
    const evidence = entry.cites.find((step) => step > 1);

    const page = await open(stack.url);
    await page.getByRole("region", { name: "Latest reminders" }).getByText("make").first().waitFor();
    await tabTo(page, /No rule to make target/);
    await page.keyboard.press("Enter");
    await page.locator(`#step-${reminder.step}:focus`).getByRole("region", { name: "Reminder" }).waitFor();

    await tabTo(page, new RegExp(`^Entry ${entry.id}$`));
    await page.keyboard.press("Enter");
    expect(await page.locator(".entry[aria-current=true]:focus").innerText()).toContain(entry.content);

    await tabTo(page, new RegExp(`^step ${evidence}$`));
    await page.keyboard.press("Enter");
    const marked = page.locator(`#step-${evidence}[aria-current=step]`);
    expect(await marked.innerText()).toContain("No rule to make target");

    await page.reload();
    await marked.waitFor();
    expect(await page.locator(".entry[aria-current=true]").innerText()).toContain(entry.content);
  });

  test("the slider shows the bank at an earlier step", async () => {
    const page = await open(`${stack.url}/runs/stuck`);
    await page.getByRole("list", { name: "Procedures" }).waitFor();
    await page.getByRole("slider").press("Home");
    await page.getByRole("list", { name: "Procedures" }).waitFor({ state: "detached" });
    expect(await page.getByRole("region", { name: "Bank at step 1" }).innerText()).toContain(
      "not edit the Makefile",
    );
  });

  test("a new step appears without a reload, and without waiting for a poll", async () => {
    const page = await open(`${stack.url}/runs/calm`);
    // With its intervals gone, only the event stream can bring the step.
    await page.addInitScript(() => Object.assign(window, { setInterval: () => 0 }));
    await Promise.all([page.waitForResponse(/api\/stream/), page.reload()]);
    await page.locator("#step-1").waitFor();
    await stack.publish([acted("calm", 1), observed("calm", 2)]);
    await page.locator("#step-2").getByText("observation 2").waitFor();
  });

  test("HTML and script stay text, wherever an agent puts them", async () => {
    const id = "<b>a/b?c#d%20é</b>";
    await stack.publish([
      started(id, { task: MARKUP, policy: MARKUP, labels: { note: MARKUP } }),
      observed(id, 1, { observation: [{ speaker: "tool", text: MARKUP, failed: true }] }),
      acted(id, 1, {
        text: MARKUP,
        reasoning: MARKUP,
        toolCalls: [{ id: "c", name: MARKUP, arguments: MARKUP }],
      }),
    ]);
    await stack.api(`/runs/${encodeURIComponent(id)}/entries`, { kind: "knowledge", content: MARKUP });
    const page = await open(stack.url);
    const parsed = () =>
      page.evaluate(
        () => "ran" in window || document.querySelector("#bold, img[src=x], main script") !== null,
      );
    const link = page.getByRole("region", { name: "Runs" }).getByRole("link", { name: MARKUP });
    await link.waitFor();
    expect(await parsed()).toBe(false);
    await link.click();
    await page.getByRole("list", { name: "Knowledge" }).getByText(MARKUP).first().waitFor();
    await eventually(async () =>
      expect(await page.locator("#step-1 .step").getByText(MARKUP, { exact: true }).count()).toBe(5),
    );
    expect(await parsed()).toBe(false);
  });

  test("search and labels narrow the fleet, and stay in the address", async () => {
    const page = await open(stack.url);
    const rows = page.getByRole("region", { name: "Runs" }).locator("tbody tr");
    await page.getByRole("searchbox").fill("OF CALM");
    await eventually(async () =>
      expect(await rows.allInnerTexts()).toEqual([expect.stringContaining("calm")]),
    );
    expect(page.url()).toContain("search=OF+CALM");
    await page.getByRole("searchbox").fill("");
    await page.getByPlaceholder("Labels").click();
    await page.getByRole("option", { name: "team=build" }).click();
    await eventually(async () =>
      expect(await rows.allInnerTexts()).toEqual([expect.stringContaining("stuck")]),
    );
  });

  test("an operator mutes a run, edits its bank, rates a reminder and switches the fleet", async () => {
    const page = await open(`${stack.url}/runs/stuck`);
    const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).first().click();
    await press("Mute");
    await page.getByText("muted", { exact: true }).waitFor();
    await press("Helpful");
    await page.getByRole("button", { name: "Helpful", exact: true, pressed: true }).waitFor();

    await press("Add entry");
    await page.getByRole("textbox", { name: "Text" }).fill("The target is called site.");
    await press("Add");
    const added = page.locator("li.entry", { hasText: "The target is called site." });
    await added.getByRole("button", { name: /^Delete entry/ }).click();
    await press("Delete");
    await added.waitFor({ state: "detached" });
    await eventually(async () =>
      expect(await page.locator("#step-4").innerText()).toMatch(/By an operator.*called site.*deleted/s),
    );

    await page.getByRole("link", { name: "Modes" }).click();
    await press("Switch to shadow");
    await press("Switch");
    await page.getByText("fleet: shadow").waitFor();
  });

  test("a reminder written in shadow says so, though its agent never calls again", async () => {
    await play(stack, stuckRun("shadowed", 3));
    await stack.api("/modes", { mode: "on" });
    const page = await open(`${stack.url}/runs/shadowed`);
    await page.locator("#step-3").getByText("withheld: shadow mode").waitFor();
    await page.getByRole("link", { name: "Reminders" }).click();
    await page.locator(".rows > li").first().getByText("withheld: shadow mode").waitFor();
  });

  test("a label's mode is trimmed and its runs are counted, and a bad label is refused", async () => {
    const page = await open(`${stack.url}/modes`);
    const dialog = page.getByRole("dialog");
    const ask = async (label) => {
      await page.getByPlaceholder("key=value").fill(label);
      await page.getByRole("button", { name: "Switch this label" }).click();
    };
    await ask("arm=");
    await dialog.getByText('"arm=" is not a label. Write KEY=VALUE').waitFor();
    expect(await dialog.getByRole("button", { name: "Switch" }).isDisabled()).toBe(true);
    await dialog.getByRole("button", { name: "Cancel" }).click();

    await ask(" team = build ");
    await dialog.getByText("Matches 1 run, 1 live.").waitFor();
    await dialog.getByRole("button", { name: "Switch" }).click();
    await page.getByRole("region", { name: "Labels" }).getByText("Matches 1 run, 1 live.").waitFor();
    expect((await stack.api("/modes")).labels).toEqual([{ label: "team=build", mode: "shadow" }]);
  });

  test("a reminder still leads to an entry that has been deleted", async () => {
    const [{ id, content }] = (await stack.api("/runs/shadowed/reviews?from=3")).reviews[0].entries;
    await fetch(`${stack.url}/api/runs/shadowed/entries/${id}`, { method: "DELETE" });
    await eventually(async () =>
      expect((await stack.api("/runs/shadowed/outline")).operatorEdits).toHaveLength(1),
    );
    const page = await open(`${stack.url}/runs/shadowed`);
    await page
      .getByRole("region", { name: "Reminder at step 3" })
      .getByRole("link", { name: `Entry ${id}` })
      .click();
    const entry = page.getByRole("list", { name: "No longer in the bank" }).locator(".entry:focus");
    expect(await entry.innerText()).toContain(content);
  });

  test("a live page keeps what is being read, follows when asked, and stops when the reader scrolls up", async () => {
    await stack.publish([started("growing"), ...steps("growing", 1, 40)]);
    const page = await open(`${stack.url}/runs/growing`);
    await page.locator("#step-20").scrollIntoViewIfNeeded();
    await stack.publish(steps("growing", 41, 42));
    await page.locator("#step-42").waitFor();
    expect(await isInView(page.locator("#step-20"))).toBe(true);

    await page.getByRole("button", { name: "Follow", pressed: false }).click();
    await page.getByRole("button", { name: "Following", pressed: true }).waitFor();
    await stack.publish(steps("growing", 43, 60));
    await page.locator("#step-60[aria-current=step]").waitFor();
    await eventually(async () => expect(await isInView(page.locator("#step-60"))).toBe(true));

    await page.locator("#step-45").scrollIntoViewIfNeeded();
    await page.getByRole("button", { name: "Follow", pressed: false }).waitFor();
    await stack.publish(steps("growing", 61, 81));
    await page.locator("#step-81").waitFor();
    expect(await isInView(page.locator("#step-45"))).toBe(true);
  });

  test("a link to the step already chosen leads to it again", async () => {
    const page = await open(`${stack.url}/runs/growing?step=1`);
    await page.locator("#step-1:focus").waitFor();
    await page.locator("#step-30").scrollIntoViewIfNeeded();
    await page.locator("#step-1 h3 a").dispatchEvent("click");
    await eventually(async () => expect(await isInView(page.locator("#step-1"))).toBe(true));
  });

  test("a run with the id .. opens, and has as many steps on its page as in the fleet", async () => {
    await stack.publish([started(".."), ...steps("..", 1, 2), observed("..", 3)]);
    const page = await open(stack.url);
    const row = page.locator("tbody tr", { hasText: "The task of ..." });
    expect(await row.locator("td").nth(2).innerText()).toBe("3");
    await row.getByRole("link").click();
    await page.reload();
    await page.locator("#step-3").waitFor();
    expect(await page.locator(".about dl").innerText()).toMatch(/^Steps\s+3\s+Model replies\s+2/);
    expect(JSON.parse(await stack.cli("bank", "..", "--json"))).toHaveProperty("knowledge");
  });

  test("sub-agents nest under the step that started them", async () => {
    const at = Date.now();
    await stack.publish([
      ...[
        started("lead", { at }),
        observed("lead", 1, { at }),
        observed("lead", 2, { at: at + 10 }),
        observed("lead", 3, { at: at + 30 }),
      ],
      started("child", { parentRunId: "lead", at: at + 20 }),
      started("grandchild", { parentRunId: "child", at: at + 25 }),
    ]);
    const page = await open(`${stack.url}/runs/lead`);
    await page.locator("#step-2 .tree .tree").getByRole("link", { name: "The task of grandchild." }).click();
    await page.getByRole("link", { name: "Sub-agent of child" }).waitFor();
  });

  test("a run's page shows the withheld call, the objection and what the agent did instead", async () => {
    const refund = (order) => [
      { id: "c", name: "refund", arguments: JSON.stringify({ order_id: order, MARKUP }) },
    ];
    const ids = (n) => ({ runId: "checked", at: Date.now(), stepId: `s${n}`, checkId: `proposal-${n}` });
    const proposed = (n, order) =>
      makeEvent("ActionProposed", { ...ids(n), toolCalls: refund(order), heldUntil: Date.now() + 120_000 });
    const checks = async () => (await stack.api("/runs/checked/checks")).checks.map(({ outcome }) => outcome);
    await stack.publish([
      started("checked", { task: "Refund A-1047." }),
      observed("checked", 1),
      proposed(1, "A-1074"),
    ]);
    await eventually(async () => expect(await checks()).toEqual(["objected"]));
    await stack.publish([
      makeEvent("ProposalResolved", {
        ...ids(1),
        resolution: "redone",
        reason: "objected",
        changed: true,
        heldMs: 40,
      }),
      ...[
        acted("checked", 1, { toolCalls: refund("A-1047") }),
        observed("checked", 2),
        proposed(2, "A-2000"),
      ],
    ]);
    await eventually(async () => expect(await checks()).toEqual(["objected", "objected"]));
    await stack.publish([
      makeEvent("ProposalResolved", { ...ids(2), resolution: "released", reason: "redo-failed", heldMs: 20 }),
      acted("checked", 2, { toolCalls: refund("A-2000") }),
    ]);

    const page = await open(`${stack.url}/runs/checked`);
    await page.getByText("The reply went to the agent all the same (redo-failed).").waitFor();
    expect(await page.locator("#step-1 .step").innerText()).toMatch(
      /did not run.*A-1074.*After the objection.*A-1047/is,
    );
    expect(await page.getByLabel("Check at step 1").innerText()).toMatch(
      /held 40 ms.*appears nowhere.*chose otherwise/s,
    );
    expect(await page.locator(".withheld").count()).toBe(1);
    expect(await page.locator("#bold").count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.goto(stack.url);
    await page.getByRole("region", { name: "Checks" }).getByText("2 objected, 1 changed").waitFor();
  });

  test("a long run shows one page of steps, and any step by its address", async () => {
    await stack.publish(failingRun("long", 130));
    const page = await open(`${stack.url}/runs/long?step=120`);
    await page.locator("#step-120:focus").waitFor();
    expect(await page.locator(".timeline > li").count()).toBeLessThan(50);
    await page.keyboard.press("j");
    await page.locator("#step-121:focus").waitFor();
  });

  test("Eval offers a baseline that 500 newer runs lack, and shows the filters in force", async () => {
    const trial = (runId, prompt, reward) => [
      started(runId, { taskKey: "t", labels: { prompt, suite: "nightly" } }),
      outcome(runId, reward),
    ];
    await stack.publish([
      ...trial("old", "v1", 0),
      ...trial("new", "v2", 1),
      ...trial("unjudged", "v2", 1).slice(0, 1),
    ]);
    await stack.publish(
      Array.from({ length: 510 }, (_, n) => started(`newer-${n}`, { labels: { prompt: "v2" } })),
    );
    const page = await open(`${stack.url}/eval?by=prompt&label=suite=nightly&passAt=0.5`);
    await page.getByLabel("Baseline").selectOption("v1");
    await page
      .getByRole("region", { name: "v2 against v1" })
      .getByText("+100.0 points on 1 paired task")
      .waitFor();
    await page.getByRole("region", { name: "Left out" }).getByText("1 run without a reward").waitFor();
    await page.locator(".mantine-Pill-root", { hasText: "suite=nightly" }).waitFor();
    expect(await page.getByLabel("Pass at reward").inputValue()).toBe("0.5");
  });

  test("the next page is shown from its start, and runs are filtered by outcome", async () => {
    const page = await open(stack.url);
    const rows = page.getByRole("region", { name: "Runs" }).locator("tbody tr");
    const first = await rows.first().innerText();
    await page.getByRole("link", { name: "Next page" }).click();
    await eventually(async () => expect(await rows.first().innerText()).not.toBe(first));
    expect(await isInView(rows.first())).toBe(true);

    await page.getByLabel("Outcome", { exact: true }).selectOption("failed");
    await eventually(async () =>
      expect(await rows.allInnerTexts()).toEqual([expect.stringContaining("task of old")]),
    );
  });

  test("two generations stand side by side", async () => {
    const { offsets } = await stack.api("/replays", {
      generation: "again",
      runs: ["stuck"],
      settings: { arm: "off" },
    });
    await eventually(async () =>
      expect(await stack.api("/progress", { runs: ["stuck"], offsets, generation: "again" })).toMatchObject({
        projected: true,
        runs: [{ settled: true }],
      }),
    );
    const page = await open(`${stack.url}/generations`);
    await page.getByRole("link", { name: "stuck", exact: true }).click();
    await eventually(async () =>
      expect(await page.locator("#step-3 .review").allInnerTexts()).toEqual([
        expect.stringMatching(/^live\s+reminded/),
        expect.stringMatching(/^again\s+Skipped: the arm is off/),
      ]),
    );
  });

  test("every run that differs is listed by step, in pages, and n stops at either side's reminders", async () => {
    const runs = Array.from({ length: 22 }, (_, n) => `differs-${n + 10}`);
    await stack.publish([...runs.flatMap((run) => failingRun(run, 3)), ...failingRun("same", 2)]);
    await stack.api("/replays", { generation: "quiet", runs: [...runs, "same"], settings: { arm: "off" } });
    await eventually(async () => expect((await stack.api("/diff?b=quiet")).differingCount).toBe(22));
    expect((await stack.cli("diff", "quiet")).match(/^differs-\d+ +3 +- +- +-$/gm)).toHaveLength(22);

    const page = await open(`${stack.url}/generations?a=quiet&b=live`);
    const rows = page.getByRole("region", { name: "Runs that differ" }).locator("li");
    await page.getByRole("link", { name: "Next page" }).click();
    await eventually(async () =>
      expect(await rows.allInnerTexts()).toEqual(
        runs.slice(20).map((run) => expect.stringMatching(`^${run}\\s+Only live reminded at\\s+step 3$`)),
      ),
    );
    await page.getByRole("link", { name: "differs-31" }).click();
    await page.locator(".navigator").getByText("1 reminder").waitFor();
    await page.keyboard.press("n");
    await page.locator("#step-3:focus").waitFor();
  });

  test("the cost page says which sums are partial, and leads to a run that a button stops", async () => {
    const costs = [0.5, 0.25, null].flatMap((costUsd, n) => [
      observed("dear", n + 1),
      acted("dear", n + 1, { costUsd }),
    ]);
    await stack.publish([started("dear", { labels: { customer: "=1+1" } }), ...costs]);
    const page = await open(`${stack.url}/cost?by=label:customer`);
    const row = page.getByRole("row", { name: "=1+1" });
    expect(await row.innerText()).toMatch(/at least \$0\.75\s+1 call unpriced/);
    expect(await accessibilityFaults(page)).toEqual([]);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download CSV" }).click(),
    ]);
    expect(await readFile(await download.path(), "utf8")).toContain(`"'=1+1",0.75,3,1,`);

    await page.getByLabel("Group by").selectOption("run");
    await page.getByRole("link", { name: "dear", exact: true }).click();
    await page.getByRole("button", { name: "Stop", exact: true }).click();
    await page.getByLabel("Reason").fill("Too dear");
    await page.getByRole("button", { name: "Stop the run" }).click();
    await page.getByRole("alert").getByText("Too dear").waitFor();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole("button", { name: "Undo stop" }).click();
    await page.getByRole("button", { name: "Let it go on" }).click();
    await eventually(async () => expect(await stack.api("/runs/dear/stop")).toEqual({ stop: null }));
  });

  test("a proposed lesson is tried and approved, a reminder leads back to it, and one is written and retired", async () => {
    await stack.publish(teachingRuns("release", "checksum"));
    const { id } = await eventually(async () => {
      const { lessons } = await stack.api("/lessons?state=proposed");
      const remedy = lessons.find(({ remedy }) => remedy === "cksum");
      expect(remedy).toBeDefined();
      return remedy;
    });
    const page = await open(`${stack.url}/lessons`);
    const list = (name) => page.getByRole("region", { name, exact: true });
    const proposal = list("Proposed")
      .getByRole("listitem")
      .filter({ has: page.locator(`[href$="${id}"]`) });
    await proposal.getByText("2 of the 2 that passed, and 1 of the 1 that failed").waitFor();
    await proposal.getByRole("button", { name: "Approve" }).click();
    await list("Active").getByText("learned from 3 tasks").waitFor();

    let tries = 0;
    await eventually(async () => {
      await stack.publish(missingProgram(`later-${++tries}`, "checksum"));
      expect((await stack.api(`/lessons/${id}`)).uses).not.toEqual([]);
    });
    await page.goto(`${stack.url}/runs/later-${tries}`);
    await page
      .getByRole("region", { name: "Reminder" })
      .getByRole("link", { name: `lesson ${id}` })
      .click();
    await list("Latest uses")
      .getByRole("link", { name: `later-${tries}` })
      .waitFor();
    await list("Evidence").getByRole("link", { name: "The task of release-2." }).waitFor();

    await page.getByRole("button", { name: "Write a lesson" }).click();
    const form = page.getByRole("dialog");
    await form.getByLabel("Text").fill(MARKUP);
    await form.getByLabel("Arguments").fill("cksum (");
    await form.getByRole("button", { name: "Make active" }).click();
    await form.getByText('"when.arguments" must be a regular expression').waitFor();
    await form.getByLabel("Arguments").fill("^cksum release");
    await form.getByRole("button", { name: "Try on past runs" }).click();
    await form.getByText("It would have spoken in 3 of").waitFor();
    await form.getByRole("button", { name: "Make active" }).click();
    await list("Active").getByText(MARKUP).waitFor();
    await page.getByText("^cksum release").waitFor();
    await page.getByRole("button", { name: "Retire" }).click();
    await form.getByLabel("Reason").fill("Only a test.");
    await form.getByRole("button", { name: "Retire" }).click();
    await list("Retired").getByText("Retired by an operator: Only a test.").waitFor();
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    OTHER_PAGES.push(`/lessons?lesson=${id}`);
  });

  test("every page passes axe in both colour schemes, and fits a phone with all of its navigation", async () => {
    const page = await open(`${stack.url}/eval`);
    const links = page.getByRole("navigation", { name: "Pages" }).getByRole("link");
    await links.first().waitFor();
    const paths = await links.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    expect(paths).toContain("/health");
    const faults = [];
    for (const path of [...paths, "/eval?by=prompt", ...OTHER_PAGES]) {
      await page.setViewportSize({ width: 1366, height: 768 });
      await page.emulateMedia({ colorScheme: "light", reducedMotion: "reduce" });
      await page.goto(stack.url + path);
      await page.getByRole("heading", { level: 1 }).waitFor();
      await page.waitForFunction(() => !document.querySelector("[aria-label=Loading]"));
      const check = async (view, rules?) =>
        faults.push(...(await accessibilityFaults(page, rules)).map((fault) => `${path}, ${view}: ${fault}`));
      await check("light");

      await page.emulateMedia({ colorScheme: "dark" });
      await page.waitForFunction(() => getComputedStyle(document.body).backgroundColor === "rgb(18, 19, 23)");
      await check("dark", ["color-contrast"]);

      await page.setViewportSize(PHONE);
      await check("phone");
      const ends = await links.evaluateAll((all) => all.map((link) => link.getBoundingClientRect().right));
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      expect([path, Math.max(width, ...ends)]).toEqual([path, PHONE.width]);
    }
    expect(faults).toEqual([]);
  }, 300_000);
});
