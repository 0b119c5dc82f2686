from pathlib import Path

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from onbook_trainer.errors import TrainerError
from onbook_trainer.examples import Example
from onbook_trainer.replies import message_of
from onbook_trainer.template import Template

END = "<|im_end|>"
TOOLS = [{"type": "function", "function": {"name": "memory_save_knowledge", "parameters": {}}}]
CALLED = {"name": "memory_save_knowledge", "arguments": '{"content": "Café <b> \\"8443\\"\\n"}'}
REPLY = {
    "role": "assistant",
    "content": "<no_intervention/>",
    "tool_calls": [{"id": "call_1", "type": "function", "function": CALLED}],
}
ASKED = [{"role": "system", "content": "Remember."}, {"role": "user", "content": "Step 1."}]


def without_tools(folder: Path, end: str) -> Template:
    words = Tokenizer(models.WordLevel({end: 0}, unk_token=end))
    PreTrainedTokenizerFast(tokenizer_object=words, eos_token=end, chat_template="plain").save_pretrained(folder)
    return Template(str(folder))


def test_the_reply_that_is_taught_is_served_as_the_same_message(tmp_path: Path) -> None:
    prompt, reply = without_tools(tmp_path, END).split(Example.model_construct(messages=[*ASKED, REPLY], tools=TOOLS))
    assert "memory_save_knowledge" in prompt
    assert prompt.endswith(f"Step 1.{END}\n<|im_start|>assistant\n")
    assert reply.endswith(END)
    assert message_of(reply.removesuffix(END)) == REPLY


def test_a_model_that_would_drop_the_tools_is_refused(tmp_path: Path) -> None:
    with pytest.raises(TrainerError, match="no chat template with tools"):
        without_tools(tmp_path, "</s>")
