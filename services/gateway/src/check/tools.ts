import type { ToolCall, ToolDefinition } from "@onbook/schemas";
import { fieldsOf, stringOf } from "@onbook/transcripts";
import type { DeclaredTool } from "../adapters/adapter.ts";

/** The definitions of the tools in `calls`. If none is called, one stands for all: it shows that the agent has tools. */
export function definitionsOf(tools: readonly DeclaredTool[], calls: readonly ToolCall[]): ToolDefinition[] {
  const called = new Set(calls.map((call) => call.name));
  const needed =
    calls.length > 0 ? tools.filter((tool) => called.has(stringOf(tool.name))) : tools.slice(0, 1);
  return needed.map((tool) => {
    const { readOnlyHint, destructiveHint } = fieldsOf(tool.annotations);
    return {
      name: stringOf(tool.name),
      description: stringOf(tool.description),
      parameters: tool.parameters ? JSON.stringify(tool.parameters) : "",
      readOnly: typeof readOnlyHint === "boolean" ? readOnlyHint : destructiveHint === true ? false : null,
    };
  });
}
