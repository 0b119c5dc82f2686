from pydantic import ValidationError


class TrainerError(Exception):
    """Something that the user can put right. It is shown as one line, with no traceback."""


def faults_in(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip() for fault in error.errors()[:5])
