import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, chownSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Server } from "@onbook/infra";
import { createContext } from "@onbook/service";
import { openPostgres } from "@onbook/store";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { freePort } from "../../infra/launcher/ports.ts";
import { postgresServer } from "../../infra/launcher/postgres.ts";
import { postgresFolder } from "../../infra/launcher/programs.ts";
import { canLaunch } from "../support/launcher.ts";
import { freshPrefix, services } from "../support/services.ts";

const IS_ENCRYPTED = "select ssl::text from pg_stat_ssl where pid = pg_backend_pid()";

describe.skipIf(!canLaunch || !services)("TLS to a Postgres with a private certificate for localhost", () => {
  const folder = mkdtempSync(join(tmpdir(), "onbook-tls-"));
  const env = { PATH: process.env.PATH, HOME: folder };
  let server: Server;

  beforeAll(async () => {
    server = await postgresServer(join(folder, "postgres"), await freePort());
    for (const name of ["own", "other"]) {
      const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name} -addext subjectAltName=DNS:localhost -out ${name}.pem -keyout ${name}.key`;
      execFileSync("openssl", request.split(" "), { env, cwd: folder, stdio: "ignore" });
    }
    const { uid, gid } = statSync(join(folder, "postgres"));
    chownSync(join(folder, "own.key"), uid, gid);
    const settings = `ssl = on\nssl_cert_file = '${folder}/own.pem'\nssl_key_file = '${folder}/own.key'\n`;
    appendFileSync(join(folder, "postgres/data/postgresql.conf"), settings);
    await server.start();
  });
  afterAll(async () => {
    await server?.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  afterEach(() => vi.unstubAllEnvs());

  const urlOf = (host: string, query: string) =>
    `postgres://postgres@${host}:${server.port}/postgres?${query.replace("./", `${folder}/`)}`;

  async function connect(url: string, schema = "onbook") {
    const database = await openPostgres(url, schema, createContext("silent"));
    const [{ ssl }] = await database.query(IS_ENCRYPTED).finally(() => database.close());
    return ssl === "true" ? "encrypted" : "plain";
  }

  test.each([
    ["127.0.0.1", "sslmode=disable", "plain"],
    ["127.0.0.1", "sslmode=disable&sslrootcert=./missing.pem", "plain"],
    ["127.0.0.1", "sslmode=prefer", "encrypted"],
    ["127.0.0.1", "sslmode=require", "encrypted"],
    ["127.0.0.1", "sslrootcert=./own.pem", "encrypted"],
    ["127.0.0.1", "sslmode=require&sslrootcert=./own.pem", "encrypted"],
    ["127.0.0.1", "sslmode=require&sslrootcert=./other.pem", /self.signed/],
    ["127.0.0.1", "sslmode=verify-ca&sslrootcert=./own.pem", "encrypted"],
    ["127.0.0.1", "sslmode=verify-ca", /verify-ca needs sslrootcert/],
    ["127.0.0.1", "sslmode=verify-full&sslrootcert=./own.pem", /does not match/],
    ["localhost", "sslmode=verify-full&sslrootcert=./own.pem", "encrypted"],
    ["localhost", "sslmode=verify-full&sslrootcert=./missing.pem", /Cannot use Postgres.*missing\.pem/],
    ["localhost", "sslrootcert=system&sslmode=verify-full", /self.signed/],
    ["localhost", "sslmode=required", /sslmode must be one of/],
  ])("%s with %s goes as it does for psql", async (host, query, expected) => {
    const url = urlOf(host, query);
    const psql = spawnSync(join(postgresFolder(), "psql"), ["-XAtc", IS_ENCRYPTED, url], {
      env,
      encoding: "utf8",
    });
    if (expected instanceof RegExp) {
      await expect(connect(url)).rejects.toThrow(expected);
      expect(psql.status).toBe(2);
    } else {
      expect(await connect(url)).toBe(expected);
      expect(psql.stdout.trim()).toBe(`${expected === "encrypted"}`);
    }
  });

  test("libpq's variables count, and so does node-postgres's no-verify", async () => {
    expect(await connect(urlOf("127.0.0.1", "sslmode=no-verify"))).toBe("encrypted");
    vi.stubEnv("PGSSLMODE", "require");
    expect(await connect(urlOf("127.0.0.1", ""))).toBe("encrypted");
    vi.stubEnv("PGSSLROOTCERT", join(folder, "other.pem"));
    await expect(connect(urlOf("127.0.0.1", ""))).rejects.toThrow(/self.signed/);
  });

  test("a server without TLS is used under prefer, and refused under require", async () => {
    expect(await connect(`${services.database}?sslmode=prefer`, freshPrefix())).toBe("plain");
    await expect(connect(`${services.database}?sslmode=require`)).rejects.toThrow("does not support SSL");
  });
});

test("every Compose service comes back after a reboot", () => {
  const compose = parse(readFileSync(join(import.meta.dirname, "../../docker-compose.yml"), "utf8"), {
    merge: true,
  });
  const policies = Object.values(compose.services).map(({ restart }) => restart);
  expect(new Set(policies)).toEqual(new Set(["unless-stopped"]));
});
