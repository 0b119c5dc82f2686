import type { GatewaySettings } from "@onbook/gateway";
import { splitLabel } from "@onbook/service";
import { print } from "../output.ts";
import type { RemoteSettings } from "./remote.ts";

/** A start-up line. */
export function say(name: string, text: string): void {
  print(`${name.padEnd(10)}${text}`);
}

export function sayRemote({ kafka, database, prefix }: RemoteSettings): void {
  const { host, pathname } = new URL(database ?? "");
  say(
    "log",
    `Kafka at ${kafka}, tables in Postgres at ${host}${pathname}${prefix ? `, prefix ${prefix}` : ""}`,
  );
}

export function sayGateway(url: string, settings: GatewaySettings): void {
  const { wait, anthropicUpstream, openaiUpstream, geminiUpstream, upstream, awsSign } = settings;
  say(
    "gateway",
    `${url}  (wait ${wait}; upstreams ${anthropicUpstream}, ${openaiUpstream} and ${geminiUpstream})`,
  );
  for (const [name, address] of upstream.map(splitLabel)) {
    const signed = awsSign.includes(name) ? ", signed with this machine's AWS identity for every caller" : "";
    say("gateway", `/u/${name}/ goes to ${address}${signed}`);
  }
  const { agentRunSteps, agentRunUsd, agentDailyUsd } = settings;
  const dollarCaps = [
    ...(agentRunUsd ? [`$${agentRunUsd} a run`] : []),
    ...agentDailyUsd.map((cap) => `${cap} USD a day`),
  ];
  const caps = [...(agentRunSteps ? [`${agentRunSteps} steps a run`] : []), ...dollarCaps];
  const limit = dollarCaps.length > 0 ? ". A call with no known price counts as $0" : "";
  if (caps.length > 0) say("gateway", `agents are stopped at ${caps.join(", ")}${limit}`);
}

export function sayCoach(description: string[]): void {
  for (const line of description) say("coach", line);
}

export function sayHowToConnect(gatewayUrl: string, needsToken: boolean): void {
  print(`\nPoint an agent at it${needsToken ? ", with its token in the x-onbook-token header" : ""}:`);
  print(`  export ANTHROPIC_BASE_URL=${gatewayUrl} OPENAI_BASE_URL=${gatewayUrl}/v1`);
}
