"""Runs LiteLLM's proxy on a free port of loopback. Python's sockets reach nothing else, and it ends with its parent."""

import json
import os
import socket
import sys
import tempfile
import threading


def only_loopback(event: str, args: tuple) -> None:
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"A peer may not connect to {host}.")


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(1)


sys.addaudithook(only_loopback)
threading.Thread(target=end_with_parent, daemon=True).start()

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
model = {"model": "openai/bench", "api_base": f"{sys.argv[1]}/v1", "api_key": "dummy-key-for-benchmarks"}
config = {
    "model_list": [{"model_name": "bench", "litellm_params": model}],
    "litellm_settings": {"num_retries": 0},
    "general_settings": {"master_key": "sk-dummy-key-for-benchmarks", "disable_spend_logs": True},
}
with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
    json.dump(config, file)
    file.flush()
    from litellm import run_server

    print(f"starting http://127.0.0.1:{port}", flush=True)
    run_server(["--config", file.name, "--host", "127.0.0.1", "--port", str(port)])
