"""Files' names as reports show them."""

import os
from pathlib import Path

_SHIPPED_PROOFS = Path(__file__).resolve().parents[2] / "_proofs"


def shown_path(path: str | Path) -> str:
    """Relative to the current folder if it lies there. The package's copy of proofs/ goes by that name."""
    absolute = Path(path).resolve()
    if absolute.is_relative_to(_SHIPPED_PROOFS):
        return str("proofs" / absolute.relative_to(_SHIPPED_PROOFS))
    return os.path.relpath(absolute) if absolute.is_relative_to(Path.cwd()) else str(path)
