import { definitionOf, makeEvent } from "./catalog.ts";
import { flawIn } from "./limits.ts";
import type { OnbookEvent } from "./types.ts";

/** An event from untrusted JSON, with its defaults filled in, or what is wrong with it. */
export function parseEvent(json: unknown): { event: OnbookEvent } | { flaw: string } {
  const type = (json as { type?: unknown } | null)?.type;
  const definition = typeof type === "string" ? definitionOf(type) : undefined;
  if (!definition) return { flaw: `"type" must name an event, such as StepObserved` };

  let flaw: string | null = null;
  definition.avro.isValid(json, {
    errorHook: (path, value, expected) => {
      const wanted = expected.typeName.startsWith("union") ? JSON.stringify(expected) : expected.typeName;
      const problem = value === undefined ? "is missing" : `is not a valid ${wanted}`;
      flaw ??= `${[definition.type, ...path].join(".")} ${problem}`;
    },
  });
  if (flaw) return { flaw };

  const event = makeEvent(definition.type, json as never);
  flaw = flawIn(event);
  return flaw ? { flaw } : { event };
}
