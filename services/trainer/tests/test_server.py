import json

import httpx
import pytest

from onbook_trainer.examples import Json
from onbook_trainer.server import Written, create_app, serving

CALL = '<tool_call>{"name": "memory_delete", "arguments": {"memory_id": "p3"}}</tool_call>'


def ask(reply: str, *, cut_off: bool = False, host: str = "127.0.0.1", **changes: object) -> httpx.Response:
    body = {"model": "m", "messages": [{"role": "user", "content": "Hello."}], "stream": False} | changes
    with serving(create_app("m", lambda _: Written(reply, 5, 2, cut_off))) as url:
        return httpx.post(f"{url}/v1/chat/completions", json=body, headers={"host": host}, timeout=60, trust_env=False)


def choice(reply: str, *, cut_off: bool = False) -> Json:
    return dict(ask(reply, cut_off=cut_off).json()["choices"][0])


def test_written_calls_become_tool_calls() -> None:
    found = choice(f"<no_intervention/>{CALL}{CALL}")
    assert (found["finish_reason"], found["message"]["content"]) == ("tool_calls", "<no_intervention/>")
    arguments = [json.loads(call["function"]["arguments"]) for call in found["message"]["tool_calls"]]
    assert arguments == [{"memory_id": "p3"}] * 2


def test_no_call_is_lost_beside_one_that_is_not_json() -> None:
    reply = CALL + "<tool_call>{name: memory_delete}</tool_call>"
    assert choice(reply)["message"] == {"role": "assistant", "content": reply}


def test_a_reply_that_ran_into_its_limit_says_so() -> None:
    assert choice(CALL, cut_off=True)["finish_reason"] == "length"


@pytest.mark.parametrize(("field", "value"), [("stream", True), ("messages", []), ("max_tokens", 0)])
def test_a_request_that_cannot_be_served_names_its_field(field: str, value: object) -> None:
    changes: Json = {field: value}
    response = ask("", **changes)
    assert (response.status_code, field in response.json()["error"]["message"]) == (400, True)


def test_a_page_on_another_host_is_refused() -> None:
    assert ask("", host="example.test").status_code == 400
