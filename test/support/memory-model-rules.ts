import { createHash } from "node:crypto";
import { z } from "zod";
import type { Plain } from "./memory-model-hosts.ts";

export interface Received {
  api: "anthropic" | "openai";
  model: string;
  system: string;
  /** The text of the user's message. */
  prompt: string;
  /** The names of the tools on offer. The paper's first phase has them, and its second has none. */
  tools: string[];
  body: Record<string, unknown>;
}

/** A part of a prompt as the cache sees it, in the provider's order: tools, system, messages. */
export interface Piece {
  text: string;
  breakpoint: boolean;
}

/** Characters of input, by how they are billed. */
export interface Bill {
  plain: number;
  written: number;
  read: number;
}

const MOST_BREAKPOINTS = 4;
const LOOK_BACK = 20;

const text = z
  .string()
  .refine((value) => value.trim() !== "" && value.isWellFormed(), "blank or ill-formed text");
const toolName = z.string().regex(/^[\w-]{1,64}$/);
const schema = z.looseObject({ type: z.literal("object") });
const blocks = z.array(
  z.strictObject({
    type: z.literal("text"),
    text,
    cache_control: z.strictObject({ type: z.literal("ephemeral") }).optional(),
  }),
);

// Strict, because newer models refuse a temperature, a forced tool choice and a prefilled reply.
const messages = z.strictObject({
  model: text,
  max_tokens: z.int().min(1),
  system: blocks,
  tools: z.array(z.strictObject({ name: toolName, description: text, input_schema: schema })).optional(),
  messages: z.tuple([z.strictObject({ role: z.literal("user"), content: blocks.min(1) })]),
});

const chatTool = z.strictObject({ name: toolName, description: text, parameters: schema });
const chat = z.strictObject({
  model: text,
  max_tokens: z.int().min(1),
  stream: z.literal(false),
  tools: z
    .array(z.strictObject({ type: z.literal("function"), function: chatTool }))
    .min(1)
    .optional(),
  messages: z.tuple([
    z.strictObject({ role: z.literal("system"), content: text }),
    z.strictObject({ role: z.literal("user"), content: text }),
  ]),
});

const plain = (content: unknown): Piece => ({
  text: typeof content === "string" ? content : JSON.stringify(content),
  breakpoint: false,
});

/** Reads a request, and throws if its provider would refuse it. */
export function receive({ api, body: given }: Plain): Received & { pieces: Piece[] } {
  if (api === "openai") {
    const body = chat.parse(given);
    const [{ content: system }, { content: prompt }] = body.messages;
    const { model, tools = [] } = body;
    const pieces = [...tools, system, prompt].map(plain);
    return {
      api: "openai",
      model,
      system,
      prompt,
      tools: tools.map((tool) => tool.function.name),
      body,
      pieces,
    };
  }
  const body = messages.parse(given);
  const { model, system, tools = [] } = body;
  const [{ content }] = body.messages;
  const marked = [...system, ...content].map((block) => ({
    text: block.text,
    breakpoint: "cache_control" in block,
  }));
  if (marked.filter((piece) => piece.breakpoint).length > MOST_BREAKPOINTS)
    throw new Error("too many breakpoints");
  const joined = (list: { text: string }[]): string => list.map((block) => block.text).join("\n\n");
  return {
    api: "anthropic",
    model,
    system: joined(system),
    prompt: joined(content),
    tools: tools.map((tool) => tool.name),
    body,
    pieces: [...tools.map(plain), ...marked],
  };
}

/**
 * Anthropic's prompt cache. An exact prefix is stored only at a breakpoint, and only from a minimum length. It is
 * found from a breakpoint at most 20 blocks after it. Nothing expires here, where the real one lasts five minutes.
 */
export class PromptCache {
  readonly #stored = new Set<string>();
  readonly #minimum: number;

  constructor(minimumCharacters: number) {
    this.#minimum = minimumCharacters;
  }

  bill(model: string, pieces: Piece[]): Bill {
    const hash = createHash("sha256").update(model);
    let total = 0;
    const prefixes = pieces.map((piece) => {
      total += piece.text.length;
      const key = hash.update(`${piece.text.length}:${piece.text}`).copy().digest("base64");
      return { key, length: total, marked: piece.breakpoint && total >= this.#minimum };
    });
    const found = prefixes.findLast(
      ({ key }, index) =>
        this.#stored.has(key) && prefixes.slice(index, index + LOOK_BACK).some((p) => p.marked),
    );
    const read = found?.length ?? 0;
    const written = prefixes.filter(({ marked, length }) => marked && length > read);
    for (const { key } of written) this.#stored.add(key);
    const cached = written.at(-1)?.length ?? read;
    return { read, written: cached - read, plain: total - cached };
  }
}
