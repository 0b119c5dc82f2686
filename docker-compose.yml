# Kafka, a schema registry, Postgres and the five Onbook services, published on the host's loopback only.
#
#   echo "ONBOOK_TOKEN=$(openssl rand -hex 16)" >> .env
#   docker compose up --build
#
# `docker compose up kafka registry postgres` starts only what Onbook runs on, and needs no token.
name: onbook

x-onbook-environment: &onbook-environment
  ONBOOK_KAFKA: kafka:19092
  ONBOOK_REGISTRY: http://registry:8081
  ONBOOK_DATABASE: postgres://onbook:${POSTGRES_PASSWORD:-onbook}@postgres:5432/onbook
  # A published port reaches a container from outside its loopback, so without a token a service refuses to start.
  ONBOOK_HOST: 0.0.0.0
  ONBOOK_TOKEN: ${ONBOOK_TOKEN:-}

x-onbook: &onbook
  build:
    context: .
    dockerfile: infra/Dockerfile
  init: true
  # After a reboot Docker ignores depends_on, so a service that starts before Kafka exits and is started again.
  restart: unless-stopped
  stop_grace_period: 60s
  environment: *onbook-environment
  depends_on:
    kafka: { condition: service_healthy }
    registry: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-probe: &probe
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 90s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      # A client is sent on to the address that its listener advertises, so the host and containers each have one.
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
    healthcheck:
      <<: *probe
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/19092"]

  # It keeps its schemas in Kafka's `_schemas` topic, so they last exactly as long as the events that need them.
  registry:
    image: confluentinc/cp-schema-registry:8.3.2
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    healthcheck:
      <<: *probe
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/8081"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Not 5432, which a Postgres installed on the host usually holds.
    ports: ["127.0.0.1:5433:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: onbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-onbook}
    healthcheck:
      <<: *probe
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "onbook"]

  gateway:
    <<: *onbook
    command: ["gateway"]
    ports: ["127.0.0.1:4780:4780"]
    # Holds the spool: events that wait out an outage of Kafka.
    volumes: ["gateway:/data"]
    environment:
      <<: *onbook-environment
      ONBOOK_WAIT: ${ONBOOK_WAIT:-}
      ONBOOK_ANTHROPIC_UPSTREAM: ${ONBOOK_ANTHROPIC_UPSTREAM:-}
      ONBOOK_OPENAI_UPSTREAM: ${ONBOOK_OPENAI_UPSTREAM:-}
      ONBOOK_GEMINI_UPSTREAM: ${ONBOOK_GEMINI_UPSTREAM:-}
      ONBOOK_UPSTREAM: ${ONBOOK_UPSTREAM:-}
    healthcheck:
      <<: *probe
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:4780/readyz"]

  console:
    <<: *onbook
    command: ["console"]
    ports: ["127.0.0.1:4781:4781"]
    healthcheck:
      <<: *probe
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:4781/readyz"]

  coach:
    <<: *onbook
    command: ["coach"]
    ports: ["127.0.0.1:4782:4782"]
    environment:
      <<: *onbook-environment
      ONBOOK_MEMORY_MODEL: ${ONBOOK_MEMORY_MODEL:-}
      ONBOOK_MEMORY_URL: ${ONBOOK_MEMORY_URL:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    healthcheck:
      <<: *probe
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:4782/readyz"]

  projector:
    <<: *onbook
    command: ["projector"]
    ports: ["127.0.0.1:4783:4783"]
    healthcheck:
      <<: *probe
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:4783/readyz"]

  analytics:
    <<: *onbook
    command: ["analytics"]
    ports: ["127.0.0.1:4784:4784"]
    environment:
      <<: *onbook-environment
      ONBOOK_ALERT_URL: ${ONBOOK_ALERT_URL:-}
      ONBOOK_CONSOLE_URL: ${ONBOOK_CONSOLE_URL:-}
    healthcheck:
      <<: *probe
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:4784/readyz"]

volumes:
  kafka:
  postgres:
  gateway:
