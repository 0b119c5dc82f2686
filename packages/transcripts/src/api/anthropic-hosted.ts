import type { ObservationPart } from "@onbook/schemas";
import { flaggedResult } from "../observation.ts";
import { contentText, type Fields, fieldsOf, listOf, stringOf } from "./json.ts";

/** Leaves out what only the provider can read. */
function readable(name: string, value: unknown): unknown {
  if (name.startsWith("encrypted_")) return undefined;
  return fieldsOf(value).type === "base64" ? "[… file cut …]" : value;
}

/** The result of a server tool or a hosted MCP tool, which Anthropic puts in the reply that made the call. */
export function readHostedResult(block: Fields): ObservationPart {
  const { content } = block;
  const {
    error_code: errorCode,
    error_message: errorMessage,
    return_code: exitCode,
    stdout,
    stderr,
  } = fieldsOf(content);
  const result = (failed: boolean, ...lines: unknown[]): ObservationPart =>
    flaggedResult(lines.filter(Boolean).join("\n"), stringOf(block.tool_use_id), failed);

  if (errorCode) return result(true, errorCode, errorMessage);
  if (typeof exitCode === "number") return result(exitCode !== 0, `Exit code ${exitCode}`, stdout, stderr);
  if (block.type === "mcp_tool_result") return result(block.is_error === true, contentText(content));
  const items = Array.isArray(content) ? listOf(content) : [content];
  return result(false, ...items.map((item) => JSON.stringify(item, readable)));
}
