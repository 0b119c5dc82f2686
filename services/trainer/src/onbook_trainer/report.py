"""What the loop found."""

import json
from collections.abc import Iterable

from .examples import Json


def _edits_are_well_formed(call: Json, review: Json) -> bool:
    if call["error"] or call["stopReason"] == "length":
        return False
    calls = json.loads(call["reply"]).get("tool_calls") or []
    return bool(calls or review["edits"]) or json.loads(call["reply"])["content"].strip() == "<no_edits/>"


def form_of(reviews: Iterable[Json]) -> Json:
    """How many of the model's replies the coach could read, and how many edits it could apply."""
    asked = [review for review in reviews if review["calls"]]
    editing = [(call, review) for review in asked for call in review["calls"] if call["phase"] == "edit"]
    applied = sum(len(review["edits"]) for review in asked)
    return {
        "verdicts": [sum(review["verdict"] != "failed" for review in asked), len(asked)],
        "editReplies": [sum(_edits_are_well_formed(*pair) for pair in editing), len(editing)],
        "edits": [applied, applied + sum(len(review["rejectedEdits"]) for review in asked)],
    }


def table_of(stages: dict[str, Json]) -> str:
    def marks(found: Json) -> list[str]:
        shares = (found[name] for name in ("precision", "recall", "agreement"))
        return [str(found["spoke"]), *("-" if share is None else f"{share:.1%}" for share in shares)]

    rows = [["", "verdicts", "edit replies", "edits applied", "spoke", "precision", "recall", "agreement"]]
    for name, stage in stages.items():
        form = [f"{good}/{asked}" for good, asked in stage["wellFormed"].values()]
        rows.append([name, *form, *marks(stage["score"]["scored"])])
    score = next(iter(stages.values()))["score"]
    rows.append(["always speak", "", "", "", *marks(score["alwaysSpeak"])])
    rows.append(["never speak", "", "", "", *marks(score["neverSpeak"])])
    return "\n".join("".join(cell.ljust(15) for cell in row).rstrip() for row in rows)
