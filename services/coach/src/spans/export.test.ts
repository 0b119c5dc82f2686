import { expect, test, vi } from "vitest";
import { startSpanExport } from "./export.ts";

vi.mock("./sdk.ts", () => {
  throw new Error("the SDK was loaded");
});

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1" };

test.each([
  [{}, null],
  [{ OTEL_SERVICE_NAME: "x" }, null],
  [{ ...endpoint, OTEL_SDK_DISABLED: "true" }, null],
  [{ ...endpoint, OTEL_TRACES_EXPORTER: "none" }, null],
  [{ ...endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "OTEL_EXPORTER_OTLP_PROTOCOL"],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "collector:4318" }, "OTEL_EXPORTER_OTLP_ENDPOINT"],
])("with %j nothing is exported, and the SDK is not loaded", async (env, setting) => {
  const warn = vi.fn();
  expect(await startSpanExport(env, { warn })).toBeNull();
  expect(warn.mock.calls).toEqual(setting ? [[expect.stringContaining(setting)]] : []);
});
