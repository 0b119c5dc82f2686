import { checkSettings, memorySettings } from "@onbook/memory";
import { failureSettings } from "@onbook/memory/failure";
import {
  type AccessSettings,
  httpUrl,
  port,
  setting,
  splitLabel,
  timeout,
  wholeNumber,
} from "@onbook/service";
import { maskSettings } from "@onbook/transcripts";
import { z } from "zod";
import { capSettings } from "./spending/settings.ts";

const upstream = httpUrl.refine(
  (url) => !/\/v1\/?$|[?#]|\/\/[^/]*@/.test(url),
  "must be an origin such as https://api.example.com, without /v1, a query or a password",
);

const geminiUpstream = upstream.refine(
  (url) => !/\/v1(?:beta|alpha)\/?$/.test(url),
  "must be without /v1beta",
);

const namedUpstream = z
  .string()
  .refine(
    (pair) => /^[\w-]+=/.test(pair) && httpUrl.safeParse(splitLabel(pair)[1]).success,
    "must be NAME=URL, such as groq=https://api.groq.com/openai",
  )
  .refine((pair) => !/[?#]|\/\/[^/]*@/.test(pair), "must be without a query or a password");

const namedUpstreams = z
  .array(namedUpstream)
  .refine(
    (pairs) => new Set(pairs.map((pair) => splitLabel(pair)[0])).size === pairs.length,
    "must give each name once",
  );

export const gatewaySettings = z.object({
  gatewayPort: setting(port.prefault(4780), { value: "PORT", help: "port that agents call" }),
  anthropicUpstream: setting(upstream.prefault("https://api.anthropic.com"), {
    value: "URL",
    help: "where Anthropic calls go, without /v1",
  }),
  openaiUpstream: setting(upstream.prefault("https://api.openai.com"), {
    value: "URL",
    help: "where OpenAI and compatible calls go, without /v1",
  }),
  geminiUpstream: setting(geminiUpstream.prefault("https://generativelanguage.googleapis.com"), {
    value: "URL",
    help: "where Gemini calls go, without /v1beta",
  }),
  upstream: setting(namedUpstreams.prefault([]), {
    value: "NAME=URL",
    repeat: true,
    help: "one more server of any API, served at /u/NAME/",
  }),
  awsSign: setting(z.array(z.string()).prefault([]), {
    value: "NAME",
    repeat: true,
    help: "sign model calls to this --upstream with the gateway's AWS identity, which every caller can then use",
  }),
  wait: setting(z.enum(["never", "cue", "always"]).prefault("cue"), {
    value: "WHEN",
    help: "hold a call for its verdict: never, cue (after a failure, a repeat or a compaction) or always",
  }),
  waitDeadline: setting(timeout.prefault("30s"), {
    value: "DURATION",
    help: "longest that a call or a reply is held",
  }),
  ...checkSettings.shape,
  placement: setting(z.enum(["stay", "once"]).prefault("stay"), {
    value: "HOW",
    help: "whether a reminder stays in the history (stay) or is seen by one call (once)",
  }),
  reminderSteps: setting(wholeNumber(1, 1000).prefault(8), {
    value: "N",
    help: "steps after which an undelivered reminder expires",
  }),
  idleTime: setting(timeout.refine((length) => length >= 1000, "must be at least 1s").prefault("30m"), {
    value: "DURATION",
    help: "time without a call after which a run ends",
  }),
  ...maskSettings.shape,
  ...failureSettings.shape,
  ...capSettings.shape,
  prices: memorySettings.shape.prices,
  maxBodyMb: setting(wholeNumber(1, 500).prefault(64), { value: "MB", help: "largest request body" }),
  maxInFlightMb: setting(wholeNumber(1).prefault(1024), {
    value: "MB",
    help: "all bodies in flight together, and at least 3 times --max-body-mb; past it a request waits",
  }),
  maxSpoolMb: setting(wholeNumber(1).prefault(1024), {
    value: "MB",
    help: "disk for events that wait for the log; past it they are dropped and counted",
  }),
  ledgerDeadline: setting(timeout.prefault("2s"), {
    value: "DURATION",
    help: "longest that a call waits for the database, or for masking",
  }),
  drainDeadline: setting(timeout.prefault("25s"), {
    value: "DURATION",
    help: "time that calls in flight get to finish when the gateway stops",
  }),
});
export type GatewaySettings = z.output<typeof gatewaySettings>;

export type Settings = GatewaySettings & AccessSettings & { data: string; prefix?: string | undefined };

export const MB = 2 ** 20;
