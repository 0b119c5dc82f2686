import type { Assembler } from "./conversation.ts";
import { appendText, argumentsOf, type Fields, fieldsOf, isFields, listOf, stringOf } from "./json.ts";

interface StreamedCall {
  id: string;
  function: Fields;
}

function isWholeJson(text: string): boolean {
  if (!text.trimEnd().endsWith("}")) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Joins the pieces of tool calls. OpenAI numbers the calls, and sends each one's id and name once. Compatible servers
 * give all calls one index or none, leave ids out or change them, repeat the name, or send it in pieces.
 */
class StreamedCalls {
  readonly all: StreamedCall[] = [];
  readonly #byIndex = new Map<unknown, StreamedCall>();
  readonly #byId = new Map<string, StreamedCall>();

  add(piece: Fields): void {
    const tool = fieldsOf(piece.function ?? piece.custom);
    const [id, name] = [stringOf(piece.id), stringOf(tool.name)];
    const text = argumentsOf(tool.arguments ?? tool.input ?? "");
    const index = piece.index ?? null;
    const call = this.#continued(index, id, name, text) ?? this.#open();
    this.#byIndex.set(index, call);
    call.id ||= id;
    if (id) this.#byId.set(id, call);

    const [named, written] = [stringOf(call.function.name), stringOf(call.function.arguments)];
    call.function.name = name.startsWith(named) ? name : named + name;
    // Some servers end with the whole call once more, and some open with `{}` before the real arguments.
    const startsAgain = text.startsWith("{") && (written === "{}" || (text === written && isWholeJson(text)));
    if (text) call.function.arguments = startsAgain ? text : written + text;
  }

  /** The call that this piece belongs to, or undefined if it opens one. */
  #continued(index: unknown, id: string, name: string, text: string): StreamedCall | undefined {
    const latest = this.#byIndex.get(index);
    // A new index with a name is a new call, even where the server gives every call the same id.
    if (!latest)
      return name && index !== null
        ? undefined
        : (this.#byId.get(id) ?? (name || id ? undefined : this.all.at(-1)));
    if (id && latest.id && id !== latest.id) return this.#byId.get(id) ?? (name ? undefined : latest);
    const written = stringOf(latest.function.arguments);
    const isRepeat =
      name === latest.function.name &&
      (!text.startsWith("{") || (id !== "" && (text === written || written === "{}")));
    return name && !isRepeat && isWholeJson(written) ? undefined : latest;
  }

  #open(): StreamedCall {
    const call = { id: "", function: {} };
    this.all.push(call);
    return call;
  }
}

/** The text of a list of parts, or of a string. Parts of a stream are joined with nothing between. */
function textIn(content: unknown): string {
  return typeof content === "string"
    ? content
    : listOf(content)
        .map((part) => stringOf(part.text))
        .join("");
}

/** Whether a part of a message's content is the model's reasoning, as Mistral and some routers send it. */
export const isThinking = ({ type }: Fields): boolean => type === "thinking" || type === "reasoning";

/** The reasoning of a message or a delta, from whichever field its server uses. */
export function reasoningIn(said: Fields): string {
  const inParts = listOf(said.content).filter(isThinking);
  return (
    stringOf(said.reasoning_content) ||
    stringOf(said.reasoning) ||
    stringOf(said.reasoning_text) ||
    textIn(said.reasoning_details) ||
    inParts.map((part) => textIn(part.thinking ?? part.text)).join("")
  );
}

/** The stream's last line is not JSON, so whoever reads the stream sees the end, not `add`. */
export function assembler(): Assembler {
  const head: Fields = {};
  const said: Fields = {};
  const calls = new StreamedCalls();
  let finishReason: unknown = null;
  return {
    add(event: Fields): boolean {
      for (const field of ["id", "model", "error"]) head[field] = event[field] || head[field];
      const choice = listOf(event.choices).find(({ index }) => !index) ?? {};
      // Groq and Moonshot put the usage in places of their own.
      head.usage = event.usage || choice.usage || fieldsOf(event.x_groq).usage || head.usage;
      finishReason = choice.finish_reason || finishReason;

      const delta = fieldsOf(choice.delta ?? choice.message);
      const { content, refusal } = delta;
      const text = textIn(
        Array.isArray(content) ? listOf(content).filter((part) => !isThinking(part)) : content,
      );
      appendText(said, { content: text, refusal, reasoning: reasoningIn(delta) }, [
        "content",
        "refusal",
        "reasoning",
      ]);
      for (const piece of listOf(delta.tool_calls)) calls.add(piece);
      if (isFields(delta.function_call)) calls.add({ function: delta.function_call });
      return Boolean(event.error);
    },
    body: (): Fields => ({
      ...head,
      choices: [{ message: { ...said, tool_calls: calls.all }, finish_reason: finishReason }],
    }),
  };
}
