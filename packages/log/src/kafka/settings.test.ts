import { expect, test } from "vitest";
import { kafkaSettings, prefixSettings } from "./settings.ts";

test("needs no setting", () => {
  expect({ ...kafkaSettings.parse({}), ...prefixSettings.parse({}) }).toEqual({
    kafkaTls: false,
    partitions: 4,
  });
});

test("takes a list of brokers", () => {
  expect(kafkaSettings.safeParse({ kafka: "a.example:9092, 127.0.0.1:9093" }).success).toBe(true);
});

test.each(["", "host", "host:99999", "http://host:9092", "host:9092,"])("refuses the broker %j", (kafka) => {
  expect(kafkaSettings.safeParse({ kafka }).error?.issues[0]?.message).toContain("HOST:PORT");
});

test.each(["Team", "a.b", "a-b", "1st", 'a"b', "a".repeat(41)])("refuses the prefix %j", (prefix) => {
  expect(prefixSettings.safeParse({ prefix }).success).toBe(false);
});
