export { anthropicMessages } from "./anthropic.ts";
export { chatCompletions } from "./chat.ts";
export * from "./conversation.ts";
export { awsErrorOf, bedrockConverse, converseText } from "./converse.ts";
export { geminiContents, googleField, googleList } from "./gemini.ts";
export { blocksOf, contentText, type Fields, fieldsOf, isFields, listOf, stringOf } from "./json.ts";
export { responses } from "./responses.ts";
