import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { followLessons, lessonEvent } from "@onbook/lessons";
import { checkKafka, prefixed } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { download } from "../../infra/launcher/downloads.ts";
import { kafkaNode } from "../../infra/launcher/kafka.ts";
import { freePort } from "../../infra/launcher/ports.ts";
import { KafkaClient } from "../../packages/log/src/kafka/client.ts";
import { Agent, remindersIn } from "../gateway/agent.ts";
import { ended, kafkaOptions, listening, openKafka, read, scratch, until } from "../log/support.ts";
import { canLaunch } from "../support/launcher.ts";
import { startProvider } from "../support/provider/index.ts";
import { services } from "../support/services.ts";
import { eventually, Stack } from "../support/stack.ts";

const SERVICES = ["projector", "gateway", "coach", "console", "analytics"];
/** Kafka's own codes. */
const OPERATIONS = { Read: 3, Write: 4, Create: 5, Describe: 8, DescribeConfigs: 10 };
const RESOURCES = { topic: 2, group: 3, "transactional id": 5 };
const [ALLOW, LITERAL, PREFIXED] = [3, 3, 4];

/** The ACL table of the docs. The first of `SERVICES` is the first to run. */
function documentedAcls(prefix: string) {
  const page = readFileSync(join(import.meta.dirname, "../../docs/managed.md"), "utf8");
  const rows = (/^## ACLs$(.*?)^## /ms.exec(page)?.[1] ?? "").match(/^\|.*/gm).slice(2);
  return rows.flatMap((row) => {
    const [, who, operations, resource, names] = row.replaceAll("`", "").split(/ *\| */);
    const users = { "every service": SERVICES, "the first to run": SERVICES.slice(0, 1) }[who] ?? [who];
    return users.flatMap((user) =>
      operations.split(", ").flatMap((operation) =>
        (names === "all" ? TOPICS : names.split(", ")).map((name) => ({
          ...{
            principal: `User:${user}`,
            host: "*",
            permissionType: ALLOW,
            operation: OPERATIONS[operation],
          },
          resourceType: RESOURCES[resource],
          resourceName: prefixed(prefix, name.replace(/\*$/, "")),
          resourcePatternType: name.endsWith("*") ? PREFIXED : LITERAL,
        })),
      ),
    );
  });
}

/** An unsigned JWT. The broker's default validator checks its subject, scope and expiry. */
function tokenFor(sub: string, seconds: number, scope = "kafka") {
  const iat = Math.floor(Date.now() / 1000);
  const parts = [{ alg: "none" }, { sub, scope, iat, exp: iat + seconds }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.`;
}

describe.skipIf(!canLaunch || !services)("a broker with OAUTHBEARER and ACLs", () => {
  let [kafka, administered, tokenUrl] = ["", "", ""];
  let tokensIssued = 0;
  const cleanUps = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), "onbook-secured-"));
    cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
    const [open, controller, secured] = [await freePort(), await freePort(), await freePort()];
    [administered, kafka] = [`127.0.0.1:${open}`, `127.0.0.1:${secured}`];
    const listeners = `PLAINTEXT://${administered},SASL_PLAINTEXT://${kafka}`;
    const settings = {
      listeners: `${listeners},CONTROLLER://127.0.0.1:${controller}`,
      "advertised.listeners": listeners,
      "listener.security.protocol.map":
        "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
      "sasl.enabled.mechanisms": "OAUTHBEARER",
      "listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config":
        'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="kafka";',
      // The broker then ends a session when its token expires.
      "connections.max.reauth.ms": 3_600_000,
      "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
      "super.users": "User:ANONYMOUS;User:admin",
    };
    const { kafkaClassPath } = await download(() => {});
    const broker = await kafkaNode(folder, 1, [[open, controller]], kafkaClassPath, {
      quickStart: true,
      settings,
    });
    cleanUps.push(() => broker.kill());
    await broker.start();

    const issuer = createServer(async (request, response) => {
      const form = new URLSearchParams(await text(request));
      const basic = Buffer.from(request.headers.authorization?.slice("Basic ".length) ?? "", "base64");
      const [id, secret] = basic.toString().split(":").map(decodeURIComponent);
      if (form.get("grant_type") !== "client_credentials" || secret !== "s3:cr+t")
        return void response.writeHead(401).end('{"error":"invalid_client"}');
      tokensIssued++;
      const seconds = id === "admin" ? 10 : 3600;
      response.end(JSON.stringify({ access_token: tokenFor(id, seconds, form.get("scope") ?? "other") }));
    });
    await once(issuer.listen(0, "127.0.0.1"), "listening");
    cleanUps.push(() => issuer.close());
    tokenUrl = `http://127.0.0.1:${issuer.address().port}/token`;
  });

  const client = (kafkaUsername: string) => ({
    ...{ kafka, kafkaSasl: "oauthbearer", kafkaUsername, kafkaPassword: "s3:cr+t" },
    ...{ kafkaTokenUrl: tokenUrl, kafkaTokenScope: "kafka" },
  });

  test("every service works with exactly the documented rights, and a session outlives its token", async () => {
    const stack = Stack.forTest("kafka");
    const closing = new AbortController();
    onTestFinished(() => closing.abort());
    const admin = new KafkaClient(kafkaOptions({ kafka: administered })).open(closing.signal).admin();
    await admin.createAcls({ acl: documentedAcls(stack.prefix) });
    const provider = await startProvider(() => ({
      toolCalls: [{ name: "bash", input: { command: "make" } }],
    }));
    onTestFinished(provider.stop);

    const start = (service: string) => {
      const flags = Object.entries(client(service)).flatMap(([key, value]) => [
        `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
        value,
      ]);
      const own = service === "gateway" ? ["--anthropic-upstream", provider.url, "--wait", "always"] : [];
      return stack.start(service, [...flags, "--partitions", "1", ...own]);
    };
    const first = await start(SERVICES[0]);
    const [context, expiry] = [listening(), Date.now() + 10_000];
    const shortLived = await openKafka(kafkaOptions({ ...client("admin"), prefix: stack.prefix }), context);
    const reader = await read(shortLived, "agent.steps");
    const running = [first, ...(await Promise.all(SERVICES.slice(1).map(start)))];

    const agent = new Agent("messages", stack.gatewayUrl, { "x-onbook-run": "r" });
    for (const said of ["Build it", "Error: no rule", "Error: no rule", "Error: no rule"])
      await agent.say(said);
    expect(remindersIn(provider.requests.at(-1))).not.toEqual([]);
    await stack.api("/events", {
      events: [{ type: "OutcomeReported", runId: "r", at: Date.now(), reward: 1 }],
    });
    const producer = await new KafkaClient(kafkaOptions({ kafka: administered })).producer(closing.signal);
    await producer.send({ topic: `${stack.prefix}.agent.steps`, messages: [{ value: "not Avro" }] });
    await eventually(async () => {
      expect(JSON.stringify(await stack.api("/runs/r"))).toContain('"reward":1');
      expect(JSON.stringify(await stack.api("/reminders"))).toContain('"delivered');
      expect(JSON.stringify(await stack.api("/failures"))).toContain("no rule");
      expect(JSON.stringify(await stack.api("/dead-letters"))).toContain("wire format");
    });
    expect(await stack.cli("export", "r", "--format", "events")).toContain("StatusUpdated");
    for (const service of running) expect(service.stderr).not.toMatch(/authoriz/i);

    const asGateway = await openKafka(kafkaOptions({ ...client("gateway"), prefix: stack.prefix }), context);
    await asGateway.publish([ended("r", "allowed")]);
    const asAnalytics = await openKafka(kafkaOptions({ ...client("analytics"), prefix: stack.prefix }));
    await expect(asAnalytics.publish([ended("r", "refused")])).rejects.toThrow(/authoriz/i);

    await until(() => expect(Date.now()).toBeGreaterThan(expiry + 1000));
    await shortLived.publish([ended("r", "after the first token")]);
    await until(() => expect(reader.texts()).toContain("after the first token"));
    expect(context.warnings).toEqual([]);
  });

  test("under the ACLs of release 0.1.0 the other topics work, and the fault says what to grant", async () => {
    const options = kafkaOptions(client("projector"));
    const closing = new AbortController();
    onTestFinished(() => closing.abort());
    const admin = new KafkaClient(kafkaOptions({ kafka: administered })).open(closing.signal).admin();
    const acls = documentedAcls(options.prefix).filter(({ principal }) => principal === "User:projector");
    const isNew = ({ resourceName }) => resourceName.endsWith("memory.lessons");
    const grant = async (acl) => {
      await admin.createAcls({ acl });
      for (const entry of acl)
        await until(async () => expect((await admin.describeAcls(entry)).resources).toHaveLength(1));
    };
    const lesson = lessonEvent("LessonProposed", { lessonId: "L", at: 1, content: "", source: "written" });
    const openWith = async (fault: RegExp) => {
      const context = listening();
      const log = await openKafka(options, context);
      expect(log.lessonsFault).toMatch(fault);
      expect(await checkKafka(options)).toContainEqual({
        check: "topics",
        level: "warning",
        message: expect.stringMatching(fault),
      });
      await expect(log.publish([lesson])).rejects.toThrow(fault);
      await followLessons(log, context.logger).caughtUp();
      await log.publish([ended("r", fault.source)]);
      const reader = await read(log, "agent.steps", { topics: TOPICS });
      expect(await reader.caughtUp()).toContain(fault.source);
      expect(context.warnings).toEqual([]);
    };

    await grant(acls.filter((acl) => !isNew(acl)));
    await openWith(/see or create the topic \S+memory.lessons. Create it with 1 partitions.*Grant/);
    await grant(acls.filter((acl) => isNew(acl) && acl.operation !== OPERATIONS.Read));
    await openWith(/read the topic \S+memory.lessons. Grant every service Describe/);
    await grant(acls.filter((acl) => isNew(acl) && acl.operation === OPERATIONS.Read));
    const granted = await openKafka(options);
    expect(granted.lessonsFault).toBeNull();
    await expect(granted.publish([lesson])).rejects.toThrow(/Grant it Write/);
  });

  test("a command can give the token, and one token serves a burst of connections", async () => {
    const file = join(scratch(), "token");
    writeFileSync(file, `${tokenFor("admin", 3600)}\r\n`);
    const command = { kafkaTokenCommand: `cat ${file}`, kafkaSaslExtension: ["logicalCluster=a"] };
    const [finding] = await checkKafka(kafkaOptions({ kafka, kafkaSasl: "oauthbearer", ...command }));
    expect(finding).toMatchObject({ check: "kafka", level: "ok" });

    const [before, closing] = [tokensIssued, new AbortController()];
    onTestFinished(() => closing.abort());
    const burst = new KafkaClient(kafkaOptions(client("admin")));
    await Promise.all([1, 2, 3].map(() => burst.open(closing.signal).admin().connect()));
    expect(tokensIssued - before).toBe(1);
  });

  test.each([
    [{ kafkaPassword: "hunter2" }, "--kafka-token-url gave no token (HTTP 401 invalid_client)"],
    [{ kafkaTokenScope: "other" }, 'refused the OAuth token: {"status":"insufficient_scope"'],
    [{ kafkaTokenUrl: "http://127.0.0.1:1/" }, "--kafka-token-url cannot be reached"],
    [{ kafkaTokenUrl: undefined }, "needs either --kafka-token-command"],
    [{ kafkaSasl: "plain" }, "need --kafka-sasl oauthbearer"],
    [
      { kafkaTokenUrl: undefined, kafkaTokenCommand: "echo hunter2; echo expired >&2; exit 3" },
      "(exit code 3): expired",
    ],
    [{ kafkaTokenUrl: undefined, kafkaTokenCommand: "echo Token: hunter2" }, "must print one token"],
  ])("%j is explained, with no secret", async (flags, expected) => {
    const [finding] = await checkKafka(kafkaOptions({ ...client("admin"), ...flags }));
    expect(finding).toMatchObject({ level: "error", message: expect.stringContaining(expected) });
    expect(finding.message).not.toContain("hunter2");
  });
});
