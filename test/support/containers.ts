import { KafkaContainer } from "@testcontainers/kafka";
import { PostgreSqlContainer } from "@testcontainers/postgresql";
import { GenericContainer, Network, Wait } from "testcontainers";

const CONFLUENT = "8.3.2";

/** Starts the three services in containers. Testcontainers' reaper removes them if this process dies. */
export async function startContainers() {
  const network = await new Network().start();
  const [kafka, postgres] = await Promise.all([
    new KafkaContainer(`confluentinc/cp-kafka:${CONFLUENT}`)
      .withNetwork(network)
      .withNetworkAliases("kafka")
      .withEnvironment({
        // The module leaves this at 3, and then no transaction can begin on one broker.
        KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1",
        KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "4",
        KAFKA_LOG_INDEX_SIZE_MAX_BYTES: "262144",
      })
      .start(),
    new PostgreSqlContainer("postgres:17").withCommand(["postgres", "-c", "max_connections=300"]).start(),
  ]);
  const registry = await new GenericContainer(`confluentinc/cp-schema-registry:${CONFLUENT}`)
    .withNetwork(network)
    .withEnvironment({
      SCHEMA_REGISTRY_HOST_NAME: "registry",
      SCHEMA_REGISTRY_LISTENERS: "http://0.0.0.0:8081",
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: "PLAINTEXT://kafka:9092",
    })
    .withExposedPorts(8081)
    .withWaitStrategy(Wait.forHttp("/subjects", 8081))
    .withStartupTimeout(180_000)
    .start();
  return {
    addresses: {
      kafka: `${kafka.getHost()}:${kafka.getMappedPort(9093)}`,
      registry: `http://${registry.getHost()}:${registry.getMappedPort(8081)}`,
      database: postgres.getConnectionUri(),
    },
    async stop() {
      await registry.stop();
      await Promise.all([kafka.stop(), postgres.stop()]);
      await network.stop();
    },
  };
}
