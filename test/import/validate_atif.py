"""Checks a folder of exported trajectories with Harbor's own models: python validate_atif.py FOLDER"""

import sys
from pathlib import Path

from harbor.models.trajectories import Trajectory
from pydantic import ValidationError


def main(folder: Path) -> int:
    paths = sorted(folder.glob("*.json"))
    invalid = 0
    for path in paths:
        try:
            Trajectory.model_validate_json(path.read_bytes())
        except ValidationError as error:
            invalid += 1
            print(f"{path}: {error}")
    print(f"{len(paths) - invalid} of {len(paths)} trajectories are valid.")
    return 1 if invalid or not paths else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
