"""As much of OpenAI's Chat Completions API as the coach uses."""

import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, PositiveInt

from .errors import TrainerError
from .examples import Json
from .replies import message_of

#: It checks no key, so it never listens beyond this machine.
HOST = "127.0.0.1"
LONGEST_MESSAGE = 4_000_000


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str = Field(max_length=LONGEST_MESSAGE)


class Chat(BaseModel):
    model: str
    messages: list[Message] = Field(min_length=1)
    tools: list[Json] | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    stream: Literal[False] | None = None


@dataclass(frozen=True)
class Written:
    text: str
    prompt_tokens: int
    reply_tokens: int
    cut_off: bool


def _refusal(message: str) -> JSONResponse:
    return JSONResponse({"error": {"type": "invalid_request_error", "message": message}}, 400)


def create_app(name: str, write: Callable[[Chat], Written]) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])

    @app.exception_handler(TrainerError)
    def refuse(_: Request, error: TrainerError) -> JSONResponse:
        return _refusal(str(error))

    @app.exception_handler(RequestValidationError)
    def refuse_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return _refusal(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")

    @app.get("/v1/models")
    def models() -> Json:
        return {"object": "list", "data": [{"id": name, "object": "model", "created": 0, "owned_by": "onbook"}]}

    @app.post("/v1/chat/completions")
    def complete(chat: Chat) -> Json:
        written = write(chat)
        message = message_of(written.text)
        reason = "length" if written.cut_off else "tool_calls" if "tool_calls" in message else "stop"
        return {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": name,
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {
                "prompt_tokens": written.prompt_tokens,
                "completion_tokens": written.reply_tokens,
                "total_tokens": written.prompt_tokens + written.reply_tokens,
            },
        }

    return app


@contextmanager
def serving(app: FastAPI, port: int = 0) -> Iterator[str]:
    """Serves on another thread, and yields the address. Port 0 is any free one."""
    with socket.create_server((HOST, port)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://{HOST}:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
