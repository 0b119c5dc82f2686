import { describe, expect, test } from "vitest";
import { observed, started } from "../support/events.ts";
import { startMemoryModel } from "../support/memory-model.ts";
import { services } from "../support/services.ts";
import { eventually, MODES, type Mode, onbook, Stack } from "../support/stack.ts";
import { accessibilityFaults, chromiumPath, open } from "./browser.ts";

const OPERATOR = "operator-token-0123456789";
const READER = "reader-token-0123456789";

describe.skipIf(!services)("with services of their own", () => {
  test("steps that wait for a projector or a coach are reported until they are reviewed", async () => {
    const stack = Stack.forTest("kafka");
    await stack.start("console");
    const { offsets } = await stack.api("/events", { events: [started("r"), observed("r", 1)] });
    await eventually(async () => {
      const { lag } = (await stack.api("/health")).readings;
      expect(lag.find(({ topic }) => topic === "agent.steps")).toMatchObject({
        records: 2,
        seconds: expect.toSatisfy((seconds) => seconds >= 1),
      });
    });
    expect(await stack.api("/failures")).toMatchObject({ analysed: false });

    await stack.start("projector");
    await eventually(async () =>
      expect((await stack.api("/health")).problems).toMatchObject([{ level: "error", code: "stalled" }]),
    );
    expect(await (await fetch(`${stack.url}/metrics`)).text()).toContain('onbook_problem{code="stalled"} 1');
    const doctor = await onbook(["doctor", "--url", stack.url]);
    expect(doctor).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("no coach is running. Start one with onbook coach."),
    });

    // With no coach to apply it, an operator's entry stays pending.
    const page = chromiumPath ? await open(`${stack.url}/runs/r?step=1`) : null;
    const entries = page?.locator("li.entry", { hasText: "Use ninja." });
    for (let press = 0; page && press < 2; press++) {
      await page.getByRole("button", { name: "Add entry" }).click();
      await page.getByRole("textbox", { name: "Text" }).fill("Use ninja.");
      await page.getByRole("button", { name: "Add", exact: true }).dblclick();
      await page.getByRole("dialog").waitFor({ state: "detached" });
      expect(await entries.allInnerTexts()).toEqual([expect.stringContaining("pending")]);
    }

    await stack.start("coach", ["--memory-model", "rules"]);
    await stack.settled(["r"], offsets);
    expect((await stack.api("/health")).problems).toEqual([]);
    if (entries) {
      await eventually(async () =>
        expect(await entries.allInnerTexts()).toEqual([expect.stringContaining("added by an operator")]),
      );
    }
  }, 120_000);
});

test.skipIf(!chromiumPath)(
  "a model that refuses every review is loud, behind a token that may only read",
  async ({ onTestFinished }) => {
    const model = await startMemoryModel(() => ({ status: 401 }));
    onTestFinished(() => model.close());
    const stack = Stack.forTest(MODES.at(-1) as Mode);
    const memory = ["--memory-model", "openai:small", "--memory-url", model.url];
    await stack.start("up", [...memory, "--token", OPERATOR, "--read-token", READER], {
      OPENAI_API_KEY: "dummy",
    });
    const send = (method: string, path: string, token = "", body: object = {}) =>
      fetch(stack.url + path, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: method === "GET" ? undefined : JSON.stringify(body),
      });
    await send("POST", "/api/events", OPERATOR, { events: [started("r"), observed("r", 1)] });

    const { paths } = await (await send("GET", "/api/openapi.json")).json();
    const readers: string[] = [];
    for (const [path, methods] of Object.entries<object>(paths)) {
      for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
        const address = path.replace(/\{\w+\}/g, "1");
        expect([path, (await send(method, address)).status]).toEqual([path, 401]);
        if (method !== "GET" && (await send(method, address, READER)).status !== 403) readers.push(path);
      }
    }
    expect(readers.sort()).toEqual([
      "/api/attach/runs",
      "/api/export/chat",
      "/api/import/held",
      "/api/lessons/trial",
      "/api/progress",
      "/api/score",
    ]);

    const page = await open(stack.url);
    await page.getByLabel("Token", { exact: true }).fill("not-the-tøken");
    await page.keyboard.press("Enter");
    await page.getByText("That token does not open this console.").waitFor();
    await page.getByLabel("Token", { exact: true }).fill(READER);
    await page.keyboard.press("Enter");
    expect(await page.getByRole("alert").innerText()).toMatch(
      /Steps are arriving and nothing is being reviewed: .*401/,
    );
    await page.locator("tbody tr", { hasText: "memory failing" }).getByRole("link").click();
    await page.locator("#step-1").getByText("failed", { exact: true }).waitFor();
    expect(await page.getByRole("button", { name: /Mute|Add entry/ }).count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);

    const tab = await page.context().newPage();
    await tab.goto(stack.url);
    await tab.getByRole("button", { name: "Sign out" }).click();
    await page.getByText("This console needs a token").waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  },
  120_000,
);
