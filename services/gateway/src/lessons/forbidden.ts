import { oneLine } from "@onbook/service";
import { type Assembler, type Fields, fieldsOf, listOf, type Reply } from "@onbook/transcripts";
import type { Adapter } from "../adapters/adapter.ts";
import type { Enforcer, ForbiddenCall } from "./lessons.ts";

/** A reply with a forbidden call. */
export interface Withheld extends ForbiddenCall {
  reply: Reply;
}

/** A reply or a stream's event as one for each of its alternatives, by their index. A dialect reads only the first. */
export function choicesIn({ choicesField: field }: Adapter, document: Fields): [unknown, Fields][] {
  const choices = field ? listOf(document[field]) : [];
  if (!field || choices.length === 0) return [[0, document]];
  return choices.map((choice, place) => [
    choice.index ?? place,
    { ...document, [field]: [{ ...choice, index: 0 }] },
  ]);
}

/** The alternatives in the body of a reply that is not a stream. Throws if it is not JSON. */
export function alternativesIn(adapter: Adapter, bytes: Uint8Array): Fields[] {
  const document: unknown = JSON.parse(new TextDecoder().decode(bytes));
  if (!Array.isArray(document)) return choicesIn(adapter, fieldsOf(document)).map(([, body]) => body);
  // Without `alt=sse`, Google streams its events as one JSON array.
  const assemblers = new Map<unknown, Assembler>();
  for (const [index, event] of listOf(document).flatMap((whole) => choicesIn(adapter, whole))) {
    const assembler = assemblers.get(index) ?? adapter.dialect.assembler();
    assemblers.set(index, assembler);
    assembler.add(event);
  }
  return [...assemblers.values()].map((assembler) => assembler.body());
}

/** The first forbidden call in any alternative. Calls that the provider has run itself are past refusing. */
export function firstForbidden(adapter: Adapter, bodies: Fields[], enforcer: Enforcer): Withheld | null {
  for (const body of bodies) {
    const whole = adapter.dialect.readReply(body);
    const ran = new Set(adapter.providerCalls?.(body));
    const reply = { ...whole, toolCalls: whole.toolCalls.filter(({ id }) => !ran.has(id)) };
    const found = enforcer(reply);
    if (found) return { ...found, reply };
  }
  return null;
}

/** The error that the agent gets in place of the reply. It may be logged anywhere, so it has none of the arguments. */
export function refusalOf({ call, lesson }: ForbiddenCall): string {
  return [
    `Onbook withheld the model's call of ${oneLine(call.name, 200)}, which did not run.`,
    `An operator forbids it in lesson ${lesson.id}: ${lesson.content.trimEnd().replace(/[.!?]?$/, ".")}`,
    "The same call will be refused again.",
  ].join(" ");
}
