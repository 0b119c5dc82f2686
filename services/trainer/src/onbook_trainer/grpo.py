"""GRPO on the choice between a reminder and silence, from a fine-tuned adapter."""

from pathlib import Path

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from .config import Config
from .errors import TrainerError
from .examples import matters, read_training
from .rewards import load_reward
from .template import Template
from .weights import load, training_arguments


def reinforce(config: Config, data: Path, adapter: Path, out: Path) -> None:
    grpo = config.grpo
    reward = load_reward(grpo.reward)
    examples = [example for example in read_training(data) if matters(example.metadata)]
    template = Template(config.model)
    prompts = [template.prompt(example.messages[:-1], example.tools) for example in examples]
    rows = [
        {"prompt": prompt, "example": index}
        for index, prompt in enumerate(prompts)
        if len(template.encode(prompt)) + grpo.reply_tokens <= config.max_tokens
    ]
    print(f"GRPO on {len(rows)} turns that matter. Left out as longer than max_tokens: {len(examples) - len(rows)}.")
    if len(rows) < grpo.prompts:
        raise TrainerError(f"A step takes {grpo.prompts} turns that matter, and {data} has {len(rows)} that fit.")

    def decision(completions: list[str], example: list[int], **_: object) -> list[float]:
        return [reward(reply, examples[index]) for reply, index in zip(completions, example, strict=True)]

    arguments = GRPOConfig(
        **training_arguments(config, out),
        max_steps=grpo.steps,
        num_generations=grpo.group,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=grpo.group * grpo.prompts,
        max_completion_length=grpo.reply_tokens,
        temperature=grpo.temperature,
        learning_rate=grpo.learning_rate,
        # Scaling within a group would undo the weight that a reward gives to a whole turn.
        scale_rewards="none",
        logging_steps=1,
    )
    trainer = GRPOTrainer(
        model=load(config, adapter, trainable=True),
        reward_funcs=decision,
        args=arguments,
        train_dataset=Dataset.from_list(rows),
        processing_class=template.tokenizer,
    )
    trainer.train()
    trainer.save_model()
    if not any(step.get("grad_norm") for step in trainer.state.log_history):
        print("GRPO changed nothing, as each turn's samples all got one reward. Raise its steps, group or temperature.")
