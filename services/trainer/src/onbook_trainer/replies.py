"""Reads the text that a model wrote."""

import json
import re
from typing import Literal

from .examples import Json

_OPENING = re.compile(r"<context_for_action\b[^<>]{0,1000}>")
_CLOSING = "</context_for_action>"
_SILENCE = re.compile(r"<no_intervention ?/?>")


def reminder_in(reply: str) -> str:
    """Empty unless the reply holds a closed reminder."""
    opening = _OPENING.search(reply)
    inner, closed, _ = reply[opening.end() :].partition(_CLOSING) if opening else ("", "", "")
    return inner.strip() if closed else ""


def verdict_in(reply: str) -> Literal["reminded", "silent"] | None:
    """None unless the reply gives exactly one verdict."""
    silences = len(_SILENCE.findall(reply))
    if silences + len(_OPENING.findall(reply)) != 1:
        return None
    if silences:
        return "silent"
    return "reminded" if re.search(r"\w", reminder_in(reply)) else None


def _function_in(text: str) -> Json | None:
    try:
        call = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(call, dict) and isinstance(call.get("name"), str) and isinstance(call.get("arguments"), dict):
        return {"name": call["name"], "arguments": json.dumps(call["arguments"], ensure_ascii=False)}
    return None


def message_of(reply: str) -> Json:
    """The reply as OpenAI's API gives it. If any call is not JSON, all stay in the text, where the coach reads more."""
    text, *blocks = reply.split("<tool_call>")
    pieces = [block.partition("</tool_call>") for block in blocks]
    functions = [_function_in(inner) for inner, _, _ in pieces]
    if not functions or None in functions:
        return {"role": "assistant", "content": reply}
    calls = [{"id": f"call_{n}", "type": "function", "function": called} for n, called in enumerate(functions, 1)]
    content = text + "".join(after for _, _, after in pieces)
    return {"role": "assistant", "content": content.strip(), "tool_calls": calls}
