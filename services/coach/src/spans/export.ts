import type { CheckCompleted, ReviewCompleted } from "@onbook/schemas";
import type { Context } from "@onbook/service";

export type Env = Record<string, string | undefined>;

/** Sends reviews and checks to an OpenTelemetry collector. */
export interface SpanExport {
  /** For the start-up lines. */
  description: string;
  /** `traceparent` is that of the step that the record is about. */
  add(record: ReviewCompleted | CheckCompleted, traceparent: string | null): void;
  /** Sends what is still queued. */
  stop(): Promise<void>;
}

/** Null unless the standard `OTEL_*` variables ask for OTLP traces. The SDK is loaded only if they do. */
export async function startSpanExport(env: Env, logger: Context["logger"]): Promise<SpanExport | null> {
  const exporters = env.OTEL_TRACES_EXPORTER?.trim().toLowerCase();
  const endpoint = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const isWanted = exporters ? exporters.split(/[\s,]+/).includes("otlp") : Boolean(endpoint);
  if (!isWanted || env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true") return null;

  const protocol =
    env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || "http/protobuf";
  const collector = URL.parse(endpoint || "http://localhost:4318");
  // These variables are often set for a whole cluster, so one that does not suit Onbook must not stop it.
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    logger.warn(
      `No spans are exported: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json, not ${protocol}.`,
    );
    return null;
  }
  if (collector?.protocol !== "http:" && collector?.protocol !== "https:") {
    logger.warn("No spans are exported: OTEL_EXPORTER_OTLP_ENDPOINT must be an http:// or https:// URL.");
    return null;
  }
  const { startSdk } = await import("./sdk.ts");
  return startSdk(protocol, collector, env, logger);
}
