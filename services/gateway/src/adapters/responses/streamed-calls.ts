import { type Assembler, type Fields, fieldsOf, isFields, listOf, stringOf } from "@onbook/transcripts";

const ARGUMENTS_EVENT = /^response\.(?:function_call_(arguments)|custom_tool_call_(input))\./;

/**
 * A stream has each call up to three times: in pieces, as a finished item, and in its last event. The dialect reads the
 * finished items. A client may read either of the others, and so gets a call even from a stream that ends early.
 */
export function streamedCalls(): Assembler {
  const opened = new Map<unknown, Fields>();
  let response: Fields = {};
  return {
    add(event) {
      if (isFields(event.response)) response = event.response;
      if (event.type === "response.output_item.added")
        opened.set(event.output_index, { ...fieldsOf(event.item) });
      const [, ofFunction, field = ofFunction] = ARGUMENTS_EVENT.exec(stringOf(event.type)) ?? [];
      const item = opened.get(event.output_index);
      if (item && field) item[field] = event[field] ?? stringOf(item[field]) + stringOf(event.delta);
      return false;
    },
    body: () => ({ ...response, output: [...opened.values(), ...listOf(response.output)] }),
  };
}
