import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { eventually, MODES, type Mode, Stack } from "../support/stack.ts";
import { chromiumPath, open, tabTo } from "./browser.ts";
import { play, stuckRun } from "./runs.ts";

const MARKUP = `<img src=x onerror="window.ran=1"><script>window.ran=1</script><b id="bold">x</b>`;
const PAGES = [
  "/",
  "/reminders",
  "/failures",
  "/generations",
  "/modes",
  "/health",
  "/runs/stuck",
  "/runs/stuck?compare=again",
];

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
    expect(await page.locator("#step-4").innerText()).toMatch(/By an operator.*called site.*deleted/s);

    await page.getByRole("link", { name: "Modes" }).click();
    await press("Switch to shadow");
    await press("Switch");
    await page.getByText("fleet: shadow").waitFor();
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

  test("a long run shows one page of steps, and any step by its address", async () => {
    await stack.publish(failingRun("long", 130));
    const page = await open(`${stack.url}/runs/long?step=120`);
    await page.locator("#step-120:focus").waitFor();
    expect(await page.locator(".timeline > li").count()).toBeLessThan(50);
    await page.keyboard.press("j");
    await page.locator("#step-121:focus").waitFor();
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
    await page.getByRole("link", { name: "stuck" }).click();
    await eventually(async () =>
      expect(await page.locator("#step-3 .review").allInnerTexts()).toEqual([
        expect.stringMatching(/^live\s+reminded/),
        expect.stringMatching(/^again\s+Skipped: the arm is off/),
      ]),
    );
  });

  test("every page fits a phone, in the dark", async () => {
    const page = await open(stack.url, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
    for (const path of PAGES) {
      await page.goto(stack.url + path);
      await page.getByRole("heading", { level: 1 }).waitFor();
      await page.waitForFunction(() => !document.querySelector("[aria-label=Loading]"));
      const seen = await page.evaluate(() => [
        document.documentElement.scrollWidth,
        getComputedStyle(document.body).backgroundColor,
      ]);
      expect([path, ...seen]).toEqual([path, 375, "rgb(18, 19, 23)"]);
    }
  });
});
