import { expect, test } from "vitest";
import { capSettings, dailyCapOf } from "./settings.ts";

test("every cap is off by default", () => {
  expect(capSettings.parse({})).toEqual({ agentDailyUsd: [] });
});

test("a daily cap names a team or a label", () => {
  expect(dailyCapOf("red=5")).toMatchObject({ spenders: { team: "red" }, usd: 5 });
  expect(dailyCapOf("a = b=c = 0.5")).toMatchObject({ spenders: { key: "a", value: "b=c" }, usd: 0.5 });
});

test.each(["5", "=5", "red=", "red=-1", "red=$5", "customer=acme", "a==5"])("%s is refused", (text) => {
  expect(() => capSettings.parse({ agentDailyUsd: [text] })).toThrow("TEAM=USD or KEY=VALUE=USD");
});
