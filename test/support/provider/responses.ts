import { freshId, halves, Invalid, type Json, type Wire } from "./script.ts";

function streamed(item: Json, output_index: number): Json[] {
  const at = { item_id: item.id, output_index };
  const around = (opening: Json, inner: Json[]): Json[] => [
    { type: "response.output_item.added", output_index, item: { ...item, ...opening } },
    ...inner,
    { type: "response.output_item.done", output_index, item },
  ];
  if (item.type === "reasoning") return around({}, []);
  if (item.type === "function_call") {
    return around({ arguments: "", status: "in_progress" }, [
      ...halves(item.arguments).map((delta) => ({
        type: "response.function_call_arguments.delta",
        ...at,
        delta,
      })),
      { type: "response.function_call_arguments.done", ...at, arguments: item.arguments },
    ]);
  }
  const [part] = item.content;
  const within = { ...at, content_index: 0 };
  return around({ content: [], status: "in_progress" }, [
    { type: "response.content_part.added", ...within, part: { ...part, text: "" } },
    ...halves(part.text).map((delta) => ({ type: "response.output_text.delta", ...within, delta })),
    { type: "response.output_text.done", ...within, text: part.text },
    { type: "response.content_part.done", ...within, part },
  ]);
}

/** Keeps responses and their items, as the provider does unless `store` is false. */
export function responses(): Wire {
  const stored = new Map<string, Json>();
  const find = (id: string): Json => {
    if (!stored.has(id)) throw new Invalid(`Nothing with id '${id}' was found.`);
    return stored.get(id);
  };
  return {
    history({ input, previous_response_id: previous }) {
      const items: Json[] = typeof input === "string" ? [{ role: "user", content: input }] : input;
      const resolved = items.map((item) => (item.type === "item_reference" ? find(item.id) : item));
      return [...(previous ? find(previous) : []), ...resolved];
    },
    isReply: (item) => item.role === "assistant" || /^reasoning$|_call$/.test(item.type),
    check({ history }) {
      const answered = new Set(
        history.filter((item) => /_output$/.test(item.type)).map((item) => item.call_id),
      );
      const open = history.find((item) => item.call_id && !answered.has(item.call_id));
      if (open) throw new Invalid(`No tool output found for function call ${open.call_id}.`);
    },
    answer({ body: request, history, raw }, { text, thinking, toolCalls = [] }) {
      const status = "completed";
      const output: Json[] = toolCalls.map(({ name, namespace, input, id: call_id = freshId("call_") }) => {
        return {
          type: "function_call",
          id: freshId("fc_"),
          call_id,
          name,
          namespace,
          arguments: JSON.stringify(input),
          status,
        };
      });
      if (text) {
        const content = [{ type: "output_text", text, annotations: [] }];
        output.unshift({ type: "message", id: freshId("msg_"), role: "assistant", status, content });
      }
      if (thinking) {
        const summary = [{ type: "summary_text", text: thinking }];
        output.unshift({ type: "reasoning", id: freshId("rs_"), summary, encrypted_content: freshId("") });
      }
      const usage = {
        input_tokens: raw.length >> 2,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: 20,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: (raw.length >> 2) + 20,
      };
      const body = {
        id: freshId("resp_"),
        object: "response",
        created_at: 1,
        model: request.model,
        status,
        output,
        usage,
      };
      if (request.store !== false) {
        stored.set(body.id, [...history, ...output]);
        for (const item of output) stored.set(item.id, item);
      }
      const events = [
        { type: "response.created", response: { ...body, status: "in_progress", output: [], usage: null } },
        ...output.flatMap(streamed),
        { type: "response.completed", response: body },
      ];
      return {
        body,
        events: events.map((event, sequence_number) => [event.type, { ...event, sequence_number }]),
        messages: output,
      };
    },
  };
}
