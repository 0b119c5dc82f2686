// An agent on OpenAI's SDK, traced by a real instrumentation and exported by the official SDK.
// Usage: node agent.cjs BASE_URL [openllmetry|openinference]. The OTEL_* variables say where its spans go.
const { BasicTracerProvider, BatchSpanProcessor } = require("@opentelemetry/sdk-trace-base");
const openai = require("openai");

const [baseURL, instrumentation] = process.argv.slice(2);

function instrument() {
  const isOpenLlmetry = instrumentation === "openllmetry";
  const { OTLPTraceExporter } = isOpenLlmetry
    ? require("@opentelemetry/exporter-trace-otlp-proto")
    : require("@opentelemetry/exporter-trace-otlp-http");
  const { OpenAIInstrumentation } = isOpenLlmetry
    ? require("@traceloop/instrumentation-openai")
    : require("@arizeai/openinference-instrumentation-openai");
  const provider = new BasicTracerProvider({
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const patch = new OpenAIInstrumentation();
  patch.setTracerProvider(provider);
  patch.manuallyInstrument(isOpenLlmetry ? openai.OpenAI : openai);
  return provider;
}

async function main() {
  const provider = instrumentation && instrument();
  const client = new openai.OpenAI({ baseURL, apiKey: "dummy" });
  const tools = [{ type: "function", function: { name: "bash", parameters: { type: "object" } } }];
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Build the café app." },
  ];
  for (let calls = 0; calls < 10; calls += 1) {
    const [{ message }] = (await client.chat.completions.create({ model: "gpt-5", messages, tools })).choices;
    if (!message.tool_calls?.length) break;
    const content = `Exit code 2\nmake: no rule for app, with the key sk-proj-${"a1B2".repeat(10)}`;
    messages.push(
      message,
      ...message.tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content })),
    );
  }
  await provider?.shutdown();
}

main();
