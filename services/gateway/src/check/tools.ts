import type { ToolCall, ToolDefinition } from "@onbook/schemas";
import { fieldsOf, stringOf } from "@onbook/transcripts";
import type { DeclaredTool } from "../adapters/adapter.ts";

/** The declared tools as definitions. Schemas are large, so only the tools in `calls` get theirs. */
export function definitionsOf(tools: readonly DeclaredTool[], calls: readonly ToolCall[]): ToolDefinition[] {
  const called = new Set(calls.map((call) => call.name));
  return tools.map((tool) => {
    const name = stringOf(tool.name);
    const { readOnlyHint, destructiveHint } = fieldsOf(tool.annotations);
    return {
      name,
      description: stringOf(tool.description),
      parameters: tool.parameters && called.has(name) ? JSON.stringify(tool.parameters) : "",
      readOnly: typeof readOnlyHint === "boolean" ? readOnlyHint : destructiveHint === true ? false : null,
    };
  });
}
