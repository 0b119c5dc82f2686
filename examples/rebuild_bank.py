# /// script
# requires-python = ">=3.10"
# dependencies = ["confluent-kafka[avro,schemaregistry]==2.16.2"]
# ///
"""Rebuilds a run's bank from memory.mutations, and prints it as JSON."""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient, topic_record_subject_name_strategy
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

Record = dict[str, Any]
SECTIONS = {"KnowledgeSaved": "knowledge", "ProcedureSaved": "procedural"}
TIMEOUT_SECONDS = 30


def evolve(bank: Record, kind: str, mutation: Record) -> None:
    """Applies one mutation. Kinds that a later Onbook may add are passed over."""
    if kind == "StatusUpdated":
        bank["status"] = mutation["content"]
    if kind == "EntryDeleted" or kind in SECTIONS:
        for section in SECTIONS.values():
            bank[section] = [entry for entry in bank[section] if entry["id"] != mutation["entryId"]]
    if kind in SECTIONS:
        fields = {name: mutation[name] for name in ("content", "cites", "basis")}
        bank[SECTIONS[kind]].append({"id": mutation["entryId"], **fields})


def values_of(run: str, kafka: str, topic: str) -> Iterator[bytes]:
    """Yields the run's committed records, up to the end of the topic."""
    consumer = Consumer(
        {
            "bootstrap.servers": kafka,
            "group.id": "rebuild-bank",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            # A review is one transaction, and an aborted one never happened.
            "isolation.level": "read_committed",
        }
    )
    try:
        reading = set(consumer.list_topics(topic, TIMEOUT_SECONDS).topics[topic].partitions)
        if not reading:
            sys.exit(f"Kafka at {kafka} has no topic {topic}. Check --prefix.")
        consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in reading])
        while reading:
            message = consumer.poll(TIMEOUT_SECONDS)
            if message is None:
                sys.exit(f"Kafka at {kafka} has stopped answering.")
            if error := message.error():
                if error.code() != KafkaError._PARTITION_EOF:
                    raise KafkaException(error)
                reading.discard(message.partition())
            elif message.key() == run.encode():
                yield message.value()
    finally:
        consumer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--generation", default="live")
    parser.add_argument("--kafka", default="127.0.0.1:9092")
    parser.add_argument("--registry", default="http://127.0.0.1:8081")
    parser.add_argument("--prefix")
    args = parser.parse_args()

    topic = f"{args.prefix}.memory.mutations" if args.prefix else "memory.mutations"
    registry = SchemaRegistryClient({"url": args.registry})
    decode = AvroDeserializer(registry, conf={"subject.name.strategy": topic_record_subject_name_strategy})

    bank: Record = {"status": "", "knowledge": [], "procedural": []}
    for value in values_of(args.run, args.kafka, topic):
        # An event's type is the name of its schema, whose id follows the first byte.
        schema = json.loads(registry.get_schema(int.from_bytes(value[1:5], "big")).schema_str)
        mutation = decode(value, SerializationContext(topic, MessageField.VALUE))
        if mutation.get("generation") == args.generation:
            evolve(bank, schema["name"].removeprefix("onbook."), mutation)
    print(json.dumps(bank, indent=2))


if __name__ == "__main__":
    main()
