"""Supervised fine-tuning on a teacher's replies, in every phase that the data has."""

from collections import Counter
from pathlib import Path

from datasets import Dataset
from peft import LoraConfig
from torch.nn import Linear, Module
from trl import SFTConfig, SFTTrainer

from .config import Config
from .errors import TrainerError
from .examples import read_training
from .template import Template
from .weights import load, training_arguments


def _targets(model: Module, top_layers: int | None) -> str | list[str]:
    """Gradients stop at the lowest layer that has an adapter, so fewer layers train faster."""
    if top_layers is None:
        return "all-linear"
    layers = list(model.model.layers.named_children())[-top_layers:]
    parts = (part for number, layer in layers for part in layer.named_modules(prefix=f"layers.{number}"))
    return [name for name, module in parts if isinstance(module, Linear)]


def fine_tune(config: Config, data: Path, out: Path) -> None:
    examples = [example for example in read_training(data) if example.metadata.helpful is not False]
    template = Template(config.model)
    rows = []
    phases: Counter[str] = Counter()
    for example in examples:
        prompt, reply = map(template.encode, template.split(example))
        # Cutting an example short would cut its reply, which is all that there is to learn.
        if len(prompt) + len(reply) <= config.max_tokens:
            rows.append({"input_ids": prompt + reply, "labels": [-100] * len(prompt) + reply})
            phases[example.metadata.phase] += 1
    print(f"Fine-tuning on {dict(phases)}. Left out as longer than max_tokens: {len(examples) - len(rows)}.")
    if not rows:
        raise TrainerError(f"No example in {data} is left. Export with a shorter --window, or raise max_tokens.")

    arguments = SFTConfig(
        **training_arguments(config, out),
        max_steps=config.sft.steps,
        per_device_train_batch_size=config.sft.batch,
        gradient_accumulation_steps=config.sft.accumulate,
        learning_rate=config.sft.learning_rate,
        warmup_steps=config.sft.steps // 20,
        max_length=None,
        logging_steps=10,
    )
    model = load(config)
    lora = LoraConfig(
        r=config.lora.rank,
        lora_alpha=config.lora.alpha,
        target_modules=_targets(model, config.lora.top_layers),
        task_type="CAUSAL_LM",
    )
    trainer = SFTTrainer(
        model=model,
        args=arguments,
        train_dataset=Dataset.from_list(rows),
        processing_class=template.tokenizer,
        peft_config=lora,
    )
    trainer.train()
    trainer.save_model()
