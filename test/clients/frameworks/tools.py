"""The module that the recipes import: two tools, each of which refuses one argument."""

import json
import os
from typing import Protocol


def fail(reason: str, status: str = "") -> dict[str, str]:
    """Fails in the way that the framework under test asks its tools to."""
    style = os.environ["FAIL_BY"]
    if style == "status":
        return {"status": "error", "error_message": reason}
    if style == "retry":
        from pydantic_ai import ModelRetry

        raise ModelRetry(reason)
    raise RuntimeError(status + reason if style == "http" else reason)


def find_flight(city: str) -> dict[str, str]:
    """Finds a flight.

    Args:
        city: Where it goes.
    """
    return {"flight": "OB1"} if city == "Oslo" else fail("that city has no airport")


def book_seat(seat: str) -> dict[str, str]:
    """Books a seat.

    Args:
        seat: Its row and letter.
    """
    with open("bookings.log", "a") as log:
        print(seat, file=log)
    return {"booked": seat} if seat == "5B" else fail("that seat is taken", "409 Conflict: ")


TOOLS = {"find_flight": (find_flight, "city"), "book_seat": (book_seat, "seat")}
SCHEMAS = [
    {
        "type": "function",
        "function": {"name": name, "parameters": {"type": "object", "properties": {field: {"type": "string"}}}},
    }
    for name, (_, field) in TOOLS.items()
]


class FunctionCall(Protocol):
    name: str
    arguments: str


def run_tool(call: FunctionCall) -> str:
    return json.dumps(TOOLS[call.name][0](**json.loads(call.arguments)))
