import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { OnbookError, oneLine } from "@onbook/service";

const KAFKA = "4.4.0";
const REGISTRY = "2.3.1.Final";
const REGISTRY_APP = `apicurio-registry-app-${REGISTRY}`;

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>onbook</groupId><artifactId>services</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${KAFKA}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j-impl</artifactId><version>2.25.5</version>
    </dependency>
  </dependencies>
</project>`;

export interface Downloads {
  kafkaClassPath: string;
  registryJar: string;
}

function cacheFolder(): string {
  const standard = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return join(process.env.XDG_CACHE_HOME || standard, "onbook", `kafka-${KAFKA}-registry-${REGISTRY}`);
}

export function isDownloaded(): boolean {
  return existsSync(cacheFolder());
}

/** Kafka and the registry, fetched by Maven the first time. */
export async function download(report: (line: string) => void, signal?: AbortSignal): Promise<Downloads> {
  const folder = cacheFolder();
  if (!isDownloaded()) {
    report(`Fetching Kafka ${KAFKA} and Apicurio Registry ${REGISTRY} (about 150 MB, once) into ${folder}`);
    await mkdir(join(folder, ".."), { recursive: true });
    // The folder appears whole or not at all, whatever is interrupted and however many launchers race.
    const draft = await mkdtemp(`${folder}.partial-`);
    try {
      await fetchInto(draft, signal);
      await rename(draft, folder);
    } catch (error) {
      signal?.throwIfAborted();
      if (!isDownloaded()) throw new OnbookError(`Cannot fetch Kafka and the registry: ${reasonOf(error)}`);
    } finally {
      await rm(draft, { recursive: true, force: true, maxRetries: 3 });
    }
  }
  return { kafkaClassPath: join(folder, "kafka/*"), registryJar: join(folder, `${REGISTRY_APP}-runner.jar`) };
}

async function fetchInto(cwd: string, signal?: AbortSignal): Promise<void> {
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(program, args, { cwd, signal });
  const artifact = `io.apicurio:apicurio-registry-app:${REGISTRY}:tar.gz:all`;
  const archive = `${REGISTRY_APP}-all.tar.gz`;
  await writeFile(join(cwd, "pom.xml"), POM);
  await run("mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=kafka");
  await run("mvn", "-q", "-B", "dependency:copy", `-Dartifact=${artifact}`, "-DoutputDirectory=.");
  await run("tar", "xzf", archive);
  await rm(join(cwd, archive));
}

/** Maven reports its errors on standard output. */
function reasonOf(error: unknown): string {
  const { stdout, message } = error as Error & { stdout?: string };
  return oneLine(stdout?.match(/\[ERROR\] (.+)/)?.[1] ?? message, 500);
}
