import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { findChromium } from "../support/programs.ts";
import { isCi } from "../support/provision.ts";

export const chromiumPath = findChromium();

if (!chromiumPath && isCi(process.env))
  throw new Error("Under CI the browser tests must run. Put chromium or chromium-headless-shell on PATH.");

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A page that fails its test if it throws, breaks its security policy or asks another origin for anything. */
export async function open(url: string, options: BrowserContextOptions = {}): Promise<Page> {
  browser ??= chromium.launch({
    executablePath: chromiumPath,
    args: ["--disable-gpu", "--disable-quic"],
    env: { PATH: process.env.PATH ?? "" },
  });
  const context = await (await browser).newContext({ viewport: { width: 1366, height: 768 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(45_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Presses Tab until the focus is on an element with this text or label. */
export async function tabTo(page: Page, name: RegExp): Promise<void> {
  for (let presses = 0; presses < 150; presses++) {
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(
      () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent,
    );
    if (name.test(focused ?? "")) return;
  }
  throw new Error(`Tab never reaches ${name}.`);
}

/** What axe finds wrong with the page as it stands, by its default rules or by `rules`: one line for each element. */
export async function accessibilityFaults(page: Page, rules?: string[]): Promise<string[]> {
  // Contrast is judged on the final colours, not on those of a transition.
  await page.evaluate(() => {
    for (const animation of document.getAnimations())
      if (animation instanceof CSSTransition) animation.finish();
  });
  // The legacy mode runs in the page itself, where the other opens a second one for each check.
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"], runOnly: rules });
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
  );
}
