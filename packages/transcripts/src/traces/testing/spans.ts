/** OTLP requests for tests, in each of the forms that instrumentations write. */
type Json = Record<string, unknown>;

export interface Turn {
  callId: string;
  command: string;
  output: string;
}

export const POLICY = "Be brief.";
export const TASK = "Build the café app.";

function anyValue(value: unknown): Json {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "number") return { intValue: String(value) };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value as Json) } };
}

export function keyValues(attributes: Json): Json[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: anyValue(value) },
  );
}

export function request(spans: Json[], scope = "test"): Json {
  const resource = { attributes: keyValues({ "service.name": "builder" }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: scope }, spans }] }] };
}

/** A message, before it is given a form. */
interface Said {
  role: string;
  text?: string;
  call?: { id: string; name: string; arguments: string };
  answers?: string;
}

function withParts({ role, text, call, answers }: Said): Json {
  if (call) return { role, parts: [{ type: "tool_call", ...call, arguments: JSON.parse(call.arguments) }] };
  return {
    role,
    parts: [
      answers ? { type: "tool_call_response", id: answers, response: text } : { type: "text", content: text },
    ],
  };
}

function asChat({ role, text, call, answers }: Said): Json {
  return {
    role,
    content: text,
    tool_call_id: answers,
    tool_calls: call && [{ id: call.id, function: call }],
  };
}

function flat(prefix: string, messages: Said[], fields: (said: Said) => Json): Json {
  return Object.fromEntries(
    messages.flatMap((said, n) =>
      Object.entries(fields(said)).map(([key, value]) => [`${prefix}.${n}.${key}`, value]),
    ),
  );
}

const numbered = ({ role, text, call, answers }: Said): Json => ({
  role,
  content: text,
  tool_call_id: answers,
  "tool_calls.0.id": call?.id,
  "tool_calls.0.name": call?.name,
  "tool_calls.0.arguments": call?.arguments,
});
const openInference = ({ role, text, call, answers }: Said): Json => ({
  "message.role": role,
  "message.content": text,
  "message.tool_call_id": answers,
  "message.tool_calls.0.tool_call.id": call?.id,
  "message.tool_calls.0.tool_call.function.name": call?.name,
  "message.tool_calls.0.tool_call.function.arguments": call?.arguments,
});

const CHAT = {
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": "m",
  "gen_ai.usage.input_tokens": 100,
  "gen_ai.usage.cache_read.input_tokens": 60,
  "gen_ai.usage.output_tokens": 5,
};
const current = ([policy, ...input]: Said[], reply: Said, write: (value: unknown) => unknown): Json => ({
  "gen_ai.system_instructions": write([{ type: "text", content: policy?.text }]),
  "gen_ai.input.messages": write(input.map(withParts)),
  "gen_ai.output.messages": write([withParts(reply)]),
});

export const FORMS = {
  "the current conventions": (input, reply) => ({
    attributes: { ...CHAT, ...current(input, reply, JSON.stringify) },
  }),
  "structured values in an event": (input, reply) => ({
    attributes: CHAT,
    events: [["gen_ai.client.inference.operation.details", current(input, reply, (value) => value)]],
  }),
  "an event for each message": (input, reply) => ({
    attributes: CHAT,
    events: [
      ...input.map((said): [string, Json] => [
        `gen_ai.${said.role}.message`,
        { content: said.text, id: said.answers, tool_calls: JSON.stringify(asChat(said).tool_calls) },
      ]),
      ["gen_ai.choice", { index: 0, message: JSON.stringify(asChat(reply)) }],
    ],
  }),
  "prompt and completion events": (input, reply) => ({
    attributes: CHAT,
    events: [
      ["gen_ai.content.prompt", { "gen_ai.prompt": JSON.stringify(input.map(asChat)) }],
      ["gen_ai.content.completion", { "gen_ai.completion": JSON.stringify([asChat(reply)]) }],
    ],
  }),
  "gen_ai.prompt.N": (input, reply) => ({
    attributes: {
      "llm.request.type": "chat",
      "gen_ai.request.model": "m",
      "gen_ai.usage.prompt_tokens": 100,
      "gen_ai.usage.cache_read_input_tokens": 60,
      "gen_ai.usage.completion_tokens": 5,
      ...flat("gen_ai.prompt", input, numbered),
      ...flat("gen_ai.completion", [reply], numbered),
    },
  }),
  OpenInference: (input, reply) => ({
    attributes: {
      "openinference.span.kind": "LLM",
      "llm.model_name": "m",
      "llm.token_count.prompt": 100,
      "llm.token_count.prompt_details.cache_read": 60,
      "llm.token_count.completion": 5,
      ...flat("llm.input_messages", input, openInference),
      ...flat("llm.output_messages", [reply], openInference),
    },
  }),
} satisfies Record<string, (input: Said[], reply: Said) => { attributes: Json; events?: [string, Json][] }>;

export interface SpanOptions {
  form?: keyof typeof FORMS;
  /** Attributes for every span. */
  attributes?: Json;
  /** One trace with a root span. Without it, each call is a trace of its own. */
  traceId?: string;
  /** How many of the newest turns the agent keeps in its history. */
  window?: number;
}

export const failingTurns = (count: number, prefix = "call_"): Turn[] =>
  Array.from({ length: count }, (_, n) => ({
    callId: `${prefix}${n}`,
    command: "make",
    output: "Exit code 2\nno rule",
  }));

/** The spans of an agent that takes these turns and then says that it is done. */
export function spansOf(
  turns: Turn[],
  { form = "the current conventions", attributes, traceId, window }: SpanOptions = {},
): Json[] {
  const exchanges = turns.map(({ callId: id, command, output }): [Said, Said] => [
    { role: "assistant", call: { id, name: "bash", arguments: JSON.stringify({ command }) } },
    { role: "tool", text: output, answers: id },
  ]);
  return Array.from({ length: turns.length + 1 }, (_, n) => {
    const history = exchanges.slice(Math.max(0, n - (window ?? n)), n).flat();
    const input = [{ role: "system", text: POLICY }, { role: "user", text: TASK }, ...history];
    const made: { attributes: Json; events?: [string, Json][] } = FORMS[form](
      input,
      exchanges[n]?.[0] ?? { role: "assistant", text: "Done." },
    );
    const number = (n + 1).toString(16);
    return {
      traceId: traceId ?? number.padStart(32, "0"),
      spanId: number.padStart(16, "0"),
      parentSpanId: traceId && "f".repeat(16),
      startTimeUnixNano: `${1_800_000_000 + n}000000000`,
      endTimeUnixNano: `${1_800_000_000 + n}250000000`,
      attributes: keyValues({ ...made.attributes, ...attributes }),
      events: made.events?.map(([name, values]) => ({ name, attributes: keyValues(values) })),
    };
  });
}
