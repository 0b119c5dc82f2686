from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, set_seed

from .config import Config
from .errors import TrainerError

ON_GPU = bool(torch.cuda.is_available())


def _has_bfloat16() -> bool:
    """A CPU takes 32 bits: on a Xeon with AVX-512 BF16, matrix products in 16 were a third slower."""
    return ON_GPU and bool(torch.cuda.is_bf16_supported())


def load(config: Config, adapter: Path | None = None, *, trainable: bool = False) -> PeftModel:
    """An adapter is never merged: in 16 bits that would round away the small changes that GRPO makes."""
    if adapter and not (adapter / "adapter_config.json").is_file():
        raise TrainerError(f"{adapter} holds no adapter. Pass the --out of sft or grpo.")
    set_seed(config.seed)
    dtype = torch.bfloat16 if _has_bfloat16() else torch.float32
    base = AutoModelForCausalLM.from_pretrained(config.model, dtype=dtype, device_map="auto" if ON_GPU else None)
    return PeftModel.from_pretrained(base, adapter, is_trainable=trainable) if adapter else base


def training_arguments(config: Config, out: Path) -> dict[str, Any]:
    """What the two trainers share."""
    return {
        "output_dir": str(out),
        "seed": config.seed,
        "use_cpu": not ON_GPU,
        "bf16": _has_bfloat16(),
        "activation_checkpointing": config.checkpointing,
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }
