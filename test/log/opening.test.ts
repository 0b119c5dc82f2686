import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkKafka, openKafkaLog } from "@onbook/log";
import { DEFINITIONS, RUN_TOPICS } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { describe, expect, test } from "vitest";
import { services } from "../support/services.ts";
import { impostor, kafkaProxy, registryProxy, vacated } from "./proxy.ts";
import { askRegistry, schemaOf, stranger } from "./stranger.ts";
import { ended, kafkaOptions, listening, openKafka, read, scratch } from "./support.ts";

const options = kafkaOptions({ partitions: 2 });

async function refusalOf(more: object) {
  const error = await openKafkaLog({ ...options, ...more }, listening()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(OnbookError);
  expect(error.message).not.toContain("\n");
  return error.message;
}

describe.skipIf(!services)("opening the Kafka log", () => {
  test("creates topics and subjects when several services start at once", async () => {
    expect((await checkKafka(options)).map(({ message }) => message).join()).toMatch(
      /0 of 7 topics.*0 of \d+ schemas/,
    );
    const contexts = [listening(), listening(), listening()];
    const logs = await Promise.all(contexts.map((context) => openKafka(options, context)));
    await Promise.all(logs.map((log) => log.publish([ended("a", "hello")])));
    for (const log of logs) expect(await (await read(log, "agent.steps")).caughtUp()).toHaveLength(3);
    expect(contexts.flatMap(({ warnings }) => warnings)).toEqual([]);
    for (const { topic, type } of DEFINITIONS) {
      const { compatibilityLevel } = await askRegistry(`/config/${options.prefix}.${topic}-onbook.${type}`);
      expect(compatibilityLevel).toBe("FULL_TRANSITIVE");
    }
    expect(await checkKafka(options)).toEqual([
      { check: "kafka", level: "ok", message: `Kafka answers at ${options.kafka}.` },
      { check: "topics", level: "ok", message: "All 7 topics exist. Each has 2 partitions." },
      { check: "retention", level: "ok", message: "Events are kept for ever." },
      {
        check: "registry",
        level: "ok",
        message: expect.stringContaining(`All ${DEFINITIONS.length} schemas`),
      },
    ]);
    expect((await openKafka({ ...options, partitions: 7 })).partitions).toBe(2);
    const breaking = schemaOf("RunEnded", { name: "required", type: "int" });
    expect(await stranger(options).register(breaking)).toMatchObject({ status: 409 });
  });

  test("keeps what an operator set, warns of short retention, and refuses unequal partitions", async () => {
    const own = kafkaOptions({ retention: 86_400_000 });
    const other = stranger(own);
    await other.register(schemaOf("RunEnded", { name: "older", type: "int", default: 0 }));
    await askRegistry(
      `/config/${other.name("agent.steps")}-onbook.RunEnded`,
      { compatibility: "FULL" },
      "PUT",
    );
    const [asked, unasked] = [listening(), listening()];
    await openKafka(own, asked);
    expect(asked.warnings).toEqual([expect.stringContaining("has compatibility FULL,")]);
    await openKafka({ ...own, retention: undefined }, unasked);
    expect(unasked.warnings).toEqual(
      RUN_TOPICS.map((topic) => expect.stringContaining(`${topic} deletes events after 1 day`)),
    );

    await (await other.admin()).createPartitions({
      topicPartitions: [{ topic: other.name("agent.steps"), count: 2 }],
    });
    await expect.poll(async () => (await checkKafka(own))[1]?.level, { timeout: 30_000 }).toBe("error");
    expect(await refusalOf(own)).toMatch(/same number of partitions.*agent.steps has 2/);
  });

  test("says in one line what is wrong with an address or a flag", async () => {
    const [nobody, mute] = [await vacated(), await impostor(() => {})];
    const web = await registryProxy(() => 200);
    const cases: [object, string | RegExp][] = [
      [{ kafka: nobody }, `Cannot use Kafka at ${nobody}: Connection error: connect ECONNREFUSED`],
      [{ kafka: mute }, "no answer within 6 s"],
      [{ kafka: new URL(web).host }, "Check --kafka"],
      [{ kafka: undefined }, "Pass --kafka"],
      [{ kafkaTls: true }, "TLS and SASL"],
      [{ kafkaCa: join(scratch(), "none.pem") }, /--kafka-ca.*none\.pem/],
      [{ kafkaCert: "alone.pem" }, "together"],
      [{ kafkaUsername: "alone" }, "SASL needs all of"],
      [{ prefix: `${options.prefix}_r`, replication: 9 }, "Check --replication"],
      [{ registry: `http://${nobody}` }, `schema registry at http://${nobody}: connect ECONNREFUSED`],
      [{ registry: `http://${mute}` }, "Timeout"],
      [{ registry: web }, "does not answer as a registry does"],
      [{ registry: await registryProxy(() => 404) }, "Check --registry."],
      [{ registry: `http://me:secret@${nobody}` }, /^Move the credentials(?!.*secret)/],
      [{ registry: undefined }, "Pass --registry"],
    ];
    const refusals = await Promise.all(cases.map(([more]) => refusalOf(more)));
    for (const [n, [, expected]] of cases.entries()) expect(refusals[n]).toMatch(expected);
    expect(await checkKafka({ ...options, kafka: nobody, registry: `http://${nobody}` })).toMatchObject([
      { check: "kafka", level: "error" },
      { check: "registry", level: "error" },
    ]);
  });

  test("uses basic auth with the registry", async () => {
    const expected = `Basic ${Buffer.from("me:pä:ss").toString("base64")}`;
    const registry = await registryProxy(({ headers }) => (headers.authorization === expected ? null : 401));
    await openKafka({ ...options, registry, registryUsername: "me", registryPassword: "pä:ss" });
    const refusal = await refusalOf({ registry, registryUsername: "me", registryPassword: "wrong" });
    expect(refusal).toContain("Check --registry-username");
    expect(refusal).not.toContain("wrong");
  });

  test("uses TLS with its own authority and a client certificate", async () => {
    const [cert, key] = ["cert.pem", "key.pem"].map((file) => join(scratch(), file)) as [string, string];
    const request =
      "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=DNS:localhost,IP:127.0.0.1";
    const env = { PATH: process.env.PATH };
    execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { env, stdio: "ignore" });
    const pem = readFileSync(cert);
    const proxy = await kafkaProxy({ cert: pem, key: readFileSync(key), ca: pem, requestCert: true });
    const kafka = proxy.address;
    const log = await openKafka({ ...options, kafka, kafkaCa: cert, kafkaCert: cert, kafkaKey: key });
    await log.publish([ended("a", "secure")]);
    expect(await (await read(log, "agent.steps")).caughtUp()).toContain("secure");
    const [untrusted] = await Promise.all([
      refusalOf({ kafka, kafkaTls: true }),
      refusalOf({ kafka, kafkaCa: cert }),
    ]);
    expect(untrusted).toMatch(/self.signed certificate/);
  });
});
