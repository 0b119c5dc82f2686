import { expect, test } from "vitest";
import { loopAlert, webhookBody } from "./alert.ts";
import { analyticsSettings } from "./settings.ts";

test("an agent's text cannot ping, link or escape in the line for chat, and is exact in its own field", () => {
  const call = "` <!channel> & <http://a.test|b> \u001b[2J";
  const alert = loopAlert({ runId: "r`", loopId: "1", call, error: null, repeats: 4, step: 5 });
  expect(alert).toMatchObject({
    call,
    text: "Run `r'` is in a loop: `' &lt;!channel&gt; &amp; &lt;http://a.test|b&gt; \\u001b[2J` gave the same result 4 times.",
  });
});

test("labels and the link stay text too", () => {
  const alert = loopAlert({ runId: "[a](b)", loopId: "1", call: "make", error: null, repeats: 4, step: 5 });
  expect(webhookBody(alert, { team: "<!here>" }, "https://onbook.test/")).toMatchObject({
    labels: { team: "<!here>" },
    text: `${alert.text} \`team=&lt;!here&gt;\` https://onbook.test/runs/%5Ba%5D%28b%29?step=5`,
  });
});

test.each(["hooks", "ftp://127.0.0.1/", "http://me:secret@127.0.0.1/"])(
  "refuses the webhook %s",
  (alertUrl) => {
    expect(analyticsSettings.safeParse({ alertUrl }).success).toBe(false);
  },
);
