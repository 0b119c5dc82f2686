import { exec } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, OnbookError, oneLine } from "@onbook/service";
import type { AuthenticationProviderArgs, Authenticator, KafkaConfig } from "kafkajs";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { KafkaLogOptions } from "./settings.ts";

/** Less than the time in which Kafka must first answer, so that a slow token is reported as such. */
const TOKEN_DEADLINE_MS = 5000;
/** Connections are opened in bursts, and rarely. One token serves a burst, so its own expiry need not be read. */
const TOKEN_REUSE_MS = 5000;
/** With less than this left, kafkajs renews a session before every request, and the broker refuses two in one second. */
const RENEW_BEFORE_MS = 2000;

export function saslOf(options: KafkaLogOptions): Pick<KafkaConfig, "sasl" | "reauthenticationThreshold"> {
  const { kafkaSasl: mechanism, kafkaUsername: username, kafkaPassword: password } = options;
  const { kafkaTokenUrl, kafkaTokenCommand, kafkaTokenScope, kafkaSaslExtension = [] } = options;
  if (mechanism === "oauthbearer") {
    const fetchMethod = tokenSource(options);
    const tokens = new LRUCache<string, string>({ max: 1, ttl: TOKEN_REUSE_MS, fetchMethod });
    const authenticationProvider = ({ saslAuthenticate }: AuthenticationProviderArgs): Authenticator => ({
      authenticate: async () =>
        presentToken(saslAuthenticate, await tokens.forceFetch("token"), kafkaSaslExtension),
    });
    return { sasl: { mechanism, authenticationProvider }, reauthenticationThreshold: RENEW_BEFORE_MS };
  }
  if (kafkaTokenUrl || kafkaTokenCommand || kafkaTokenScope || kafkaSaslExtension.length > 0) {
    throw new OnbookError(
      "The --kafka-token flags and --kafka-sasl-extension need --kafka-sasl oauthbearer.",
    );
  }
  if (!mechanism && !username && !password) return {};
  if (mechanism && username && password)
    return { sasl: { mechanism: mechanism as "plain", username, password } };
  throw new OnbookError("SASL needs all of --kafka-sasl, --kafka-username and --kafka-password.");
}

/** RFC 7628, section 3. kafkajs's own version takes the broker's refusal for success, and then fails with no reason. */
async function presentToken(
  exchange: AuthenticationProviderArgs["saslAuthenticate"],
  token: string,
  extensions: string[],
): Promise<void> {
  const message = Buffer.from(["n,,", `auth=Bearer ${token}`, ...extensions, "", ""].join("\x01"));
  // In both directions, four bytes of length come first.
  const length = Buffer.alloc(4);
  length.writeInt32BE(message.length);
  const refusal = await exchange<string>({
    request: { encode: () => Buffer.concat([length, message]) },
    response: { decode: (bytes) => bytes, parse: (bytes) => bytes.toString("utf8", length.length) },
  });
  if (refusal) throw new Error(`the broker refused the OAuth token: ${refusal}`);
}

function tokenSource(options: KafkaLogOptions): () => Promise<string> {
  const {
    kafkaTokenUrl: url,
    kafkaTokenCommand: command,
    kafkaUsername: id,
    kafkaPassword: secret,
  } = options;
  if (command && !url) return () => tokenFromCommand(command);
  if (url && id && secret && !command) return () => tokenFromServer(url, id, secret, options.kafkaTokenScope);
  throw new OnbookError(
    "--kafka-sasl oauthbearer needs either --kafka-token-command, or --kafka-token-url with --kafka-username and --kafka-password.",
  );
}

/** An error quotes neither the command nor its standard output, since both may hold a secret. */
async function tokenFromCommand(command: string): Promise<string> {
  const { stdout } = await promisify(exec)(command, { timeout: TOKEN_DEADLINE_MS }).catch((error) => {
    const cause = error.killed ? `no answer within ${TOKEN_DEADLINE_MS / 1000} s` : `exit code ${error.code}`;
    throw new Error(`--kafka-token-command failed (${cause}): ${oneLine(error.stderr ?? "", 120)}`);
  });
  const token = stdout.trim();
  if (!/^\S+$/.test(token)) throw new Error("--kafka-token-command must print one token and nothing else");
  return token;
}

const tokenReply = z.object({ access_token: z.string().min(1).optional(), error: z.string().optional() });

/** OAuth 2's client credentials grant (RFC 6749, sections 2.3.1 and 4.4). */
async function tokenFromServer(url: string, id: string, secret: string, scope?: string): Promise<string> {
  const credentials = Buffer.from([id, secret].map(encodeURIComponent).join(":")).toString("base64");
  const response = await fetch(url, {
    method: "POST",
    headers: { authorization: `Basic ${credentials}`, accept: "application/json" },
    body: new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
    signal: AbortSignal.timeout(TOKEN_DEADLINE_MS),
  }).catch((error) => {
    throw new Error(`--kafka-token-url cannot be reached (${messageOf(error.cause ?? error)})`);
  });
  const reply = tokenReply.safeParse(await response.json().catch(() => null)).data;
  if (response.ok && reply?.access_token) return reply.access_token;
  throw new Error(
    `--kafka-token-url gave no token (HTTP ${response.status} ${reply?.error ?? response.statusText})`,
  );
}
