# /// script
# requires-python = ">=3.10"
# dependencies = ["confluent-kafka[avro,schemaregistry]==2.16.2"]
# ///
"""Publishes a short run in which one command fails twice, compressed with lz4, for Onbook to review."""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from typing import Any

from confluent_kafka import KafkaError, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient, topic_record_subject_name_strategy
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

TASK = "Make the tests pass. Do not edit anything under vendor/."
ERROR = "ModuleNotFoundError: No module named 'yaml'"
TIMEOUT_SECONDS = 30


def events() -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each event's type and fields. A step is observed before its model call, and acted after it."""
    yield "RunStarted", {"task": TASK, "origin": "api"}
    yield "StepObserved", {"stepId": "1", "observation": [{"speaker": "user", "text": TASK}]}
    for step in (1, 2):
        call = {"id": f"call-{step}", "name": "bash", "arguments": json.dumps({"command": "pytest"})}
        yield (
            "StepActed",
            {"stepId": f"{step}", "actionId": f"action-{step}", "text": "", "toolCalls": [call]},
        )
        result = {"speaker": "tool", "text": ERROR, "toolCallId": call["id"], "failed": True, "exitCode": 1}
        yield "StepObserved", {"stepId": f"{step + 1}", "previousStepId": f"{step}", "observation": [result]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--kafka", default="127.0.0.1:9092")
    parser.add_argument("--registry", default="http://127.0.0.1:8081")
    parser.add_argument("--prefix")
    args = parser.parse_args()

    topic = f"{args.prefix}.agent.steps" if args.prefix else "agent.steps"
    registry = SchemaRegistryClient({"url": args.registry})
    producer = Producer(
        {
            "bootstrap.servers": args.kafka,
            "compression.type": "lz4",
            "enable.idempotence": True,
            "message.timeout.ms": TIMEOUT_SECONDS * 1000,
            # librdkafka's own partitioner would put the run where Onbook refuses it.
            "partitioner": "murmur2_random",
        }
    )
    conf = {"subject.name.strategy": topic_record_subject_name_strategy, "auto.register.schemas": False}
    values: list[bytes] = []
    for kind, fields in events():
        schema = registry.get_latest_version(f"{topic}-onbook.{kind}").schema
        event = {"runId": args.run, "at": int(time.time() * 1000), **fields}
        values.append(
            AvroSerializer(registry, schema, conf=conf)(
                event, SerializationContext(topic, MessageField.VALUE)
            )
        )

    outcomes: list[KafkaError | None] = []
    for value in values:
        producer.produce(
            topic, key=args.run, value=value, on_delivery=lambda error, _: outcomes.append(error)
        )
    producer.flush()
    if failure := next(filter(None, outcomes), None):
        sys.exit(f"Kafka at {args.kafka} did not take the run: {failure.str()}")
    print(f"Published {len(values)} events. See them with: onbook bank {args.run}")


if __name__ == "__main__":
    main()
