import type { FastifyInstance } from "fastify";
import type { ApiContext } from "../direct/api.ts";

/** MCP's Streamable HTTP transport. The request has passed the gateway's guards of token, host and origin. */
export function addMcp(scope: FastifyInstance, { core, callerOf, signalOf }: ApiContext): void {
  scope.route({
    method: ["GET", "POST", "DELETE"],
    url: "/v1/mcp",
    schema: { hide: true },
    async handler(request, reply) {
      const [caller, signal] = [callerOf(request), signalOf(reply)];
      const { answerMcp } = await import("./server.ts");
      const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [
        name,
        `${value}`,
      ]);
      const standard = new Request("http://localhost/onbook/v1/mcp", {
        method: request.method,
        headers,
        signal,
      });
      return answerMcp(core, caller, standard, request.body);
    },
  });
}
