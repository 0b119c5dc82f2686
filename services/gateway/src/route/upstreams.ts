import { OnbookError, splitLabel } from "@onbook/service";
import type { GatewaySettings } from "../settings.ts";
import { Upstream } from "./upstream.ts";

/** These have an address for each region, so they have no default. An `--upstream` of that name stands in. */
const REGIONAL = ["vertex", "bedrock"];

/** Every server that the gateway may call. */
export class Upstreams {
  /** Those at `/u/NAME/`. */
  readonly named = new Map<string, Upstream>();
  /** Those for any other path, by their provider's name. */
  readonly byProvider = new Map<string, Upstream>();

  constructor({
    anthropicUpstream,
    openaiUpstream,
    geminiUpstream,
    upstream: pairs,
    awsSign,
  }: GatewaySettings) {
    const defaults = { anthropic: anthropicUpstream, openai: openaiUpstream, gemini: geminiUpstream };
    for (const [name, url] of Object.entries(defaults)) {
      this.byProvider.set(name, new Upstream(url, `--${name}-upstream`));
    }
    for (const [name, url] of pairs.map(splitLabel)) {
      const upstream = new Upstream(url, `--upstream ${name}`, awsSign.includes(name));
      this.named.set(name, upstream);
      if (REGIONAL.includes(name)) this.byProvider.set(name, upstream);
    }
    const unknown = awsSign.find((name) => !this.named.has(name));
    if (unknown) throw new OnbookError(`--aws-sign ${unknown} needs --upstream ${unknown}=URL.`);
  }

  async close(): Promise<void> {
    const all = new Set([...this.byProvider.values(), ...this.named.values()]);
    await Promise.all([...all].map((upstream) => upstream.close()));
  }
}
