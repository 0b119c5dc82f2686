import type { CheckCompleted, ReviewCompleted } from "@onbook/schemas";
import { type Context, messageOf, within } from "@onbook/service";
import { proxyAgentFor } from "@onbook/service/outgoing";
import { ONBOOK_SCOPE } from "@onbook/transcripts";
import { type Attributes, defaultTextMapGetter, ROOT_CONTEXT, SpanStatusCode } from "@opentelemetry/api";
import { setGlobalErrorHandler, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Env, SpanExport } from "./export.ts";

const WARN_EVERY_MS = 60_000;
/** A coach that is told to stop has little time left after its reviews. */
const FLUSH_MS = 1500;

/** The SDK reads the endpoint, headers, sampler, batching and resource from the process's environment itself. */
export function startSdk(
  protocol: "http/protobuf" | "http/json",
  collector: URL,
  env: Env,
  logger: Context["logger"],
): SpanExport {
  const proxyAgent = proxyAgentFor(collector.href);
  const options = proxyAgent && { httpAgentOptions: () => proxyAgent };
  const exporter = protocol === "http/json" ? new JsonExporter(options) : new ProtobufExporter(options);
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "onbook" }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  let quietUntil = 0;
  const warn = (error: unknown): void => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + WARN_EVERY_MS;
    logger.warn(`Cannot export spans to ${collector.origin} (${messageOf(error)}). Reviews go on.`);
  };
  setGlobalErrorHandler(warn);

  const tracer = provider.getTracer(ONBOOK_SCOPE);
  const propagator = new W3CTraceContextPropagator();
  const withContent = /^(?:true|span_)/i.test(env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "");
  return {
    description: `spans of reviews and checks go to ${collector.origin}`,
    add(record, traceparent): void {
      const parent = propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
      const isReview = record.type === "ReviewCompleted";
      const options = {
        startTime: new Date(record.at - record.latencyMs),
        attributes: attributesOf(record, withContent),
      };
      const span = tracer.startSpan(isReview ? "onbook.review" : "onbook.check", options, parent);
      if ((isReview ? record.verdict : record.outcome) === "failed")
        span.setStatus({ code: SpanStatusCode.ERROR, message: record.reasonCode ?? "other" });
      span.end(new Date(record.at));
    },
    stop: () => within(FLUSH_MS, provider.shutdown().catch(warn), () => {}),
  };
}

/** A reminder, an objection and a reason may quote the agent's text, so they count as content. */
function attributesOf(record: ReviewCompleted | CheckCompleted, withContent: boolean): Attributes {
  const usages = record.calls.flatMap(({ usage }) => usage ?? []);
  const total = (count: (usage: (typeof usages)[number]) => number): number | undefined =>
    usages.length > 0 ? usages.reduce((sum, usage) => sum + count(usage), 0) : undefined;
  const content = (text: string | null): string | undefined =>
    withContent ? (text ?? undefined) : undefined;
  return {
    "onbook.run.id": record.runId,
    ...(record.type === "ReviewCompleted"
      ? {
          "onbook.step": record.lastStep,
          "onbook.review.id": record.reviewId,
          "onbook.review.trigger": record.trigger,
          "onbook.review.verdict": record.verdict,
          "onbook.review.reminder": content(record.reminder),
        }
      : {
          "onbook.step": record.step,
          "onbook.check.id": record.checkId,
          "onbook.check.kind": record.kind,
          "onbook.check.outcome": record.outcome,
          "onbook.check.objection": content(record.objection),
        }),
    "onbook.reason": content(record.reason),
    "onbook.reason_code": record.reasonCode ?? undefined,
    "onbook.cost_usd": record.costUsd ?? undefined,
    "gen_ai.response.model": record.calls[0]?.model,
    "gen_ai.usage.input_tokens": total(
      (usage) => usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens,
    ),
    "gen_ai.usage.output_tokens": total((usage) => usage.outputTokens),
  };
}
