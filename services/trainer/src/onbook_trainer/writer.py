import threading
from pathlib import Path

import torch

from .config import Config
from .errors import TrainerError
from .server import Chat, Written
from .template import Template
from .weights import load


class Writer:
    """A model that answers one call at a time. It is greedy unless a call gives a temperature."""

    def __init__(self, config: Config, adapter: Path | None) -> None:
        self._config = config
        self._model = load(config, adapter).eval()
        self._template = Template(config.model)
        self._turn = threading.Lock()

    def __call__(self, chat: Chat) -> Written:
        config, tokenizer = self._config, self._template.tokenizer
        limit = min(chat.max_completion_tokens or chat.max_tokens or config.reply_tokens, config.reply_tokens)
        sampling = {"do_sample": True, "temperature": chat.temperature} if chat.temperature else {"do_sample": False}
        messages = [message.model_dump() for message in chat.messages]
        with self._turn, torch.inference_mode():
            prompt = self._template.encode(self._template.prompt(messages, chat.tools))
            context = config.prompt.context_tokens
            if len(prompt) + limit > context:
                raise TrainerError(f"The prompt has {len(prompt)} tokens and its reply {limit}. {context} fit.")
            ids = torch.tensor([prompt], device=self._model.device)
            ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.eos_token_id}
            # Replies mostly quote the prompt, so guessing ahead from it saves steps and changes no word.
            lengths = {"max_new_tokens": limit, "prompt_lookup_num_tokens": config.lookup_tokens}
            whole = self._model.generate(
                input_ids=ids, attention_mask=torch.ones_like(ids), **lengths, **ends, **sampling
            )
            reply = whole[0, len(prompt) :].tolist()
            text = tokenizer.decode(reply, skip_special_tokens=True)
        return Written(text, len(prompt), len(reply), cut_off=reply[-1] != tokenizer.eos_token_id)
