export { anthropicMessages } from "./anthropic.ts";
export { chatCompletions } from "./chat.ts";
export * from "./conversation.ts";
export { blocksOf, contentText, type Fields, fieldsOf, isFields, listOf, stringOf } from "./json.ts";
export { responses } from "./responses.ts";
