import { unescape as unescapePath } from "node:querystring";
import type { Adapter, Provider } from "../adapter.ts";
import { messages } from "../anthropic/index.ts";
import { google } from "../gemini/index.ts";

export const vertex: Provider = { ...google, name: "vertex" };

/** Anthropic Messages on Vertex AI, where the path names the model. */
export const vertexMessages: Adapter = {
  ...messages,
  describe(body, path) {
    const info = messages.describe(body, path);
    return {
      ...info,
      model: info.model ?? unescapePath(path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf(":"))),
    };
  },
};
