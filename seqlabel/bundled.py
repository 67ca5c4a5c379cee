"""Finds the models, recipes, studies, vectors and tables that come with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# The folder is inside an installed package, and beside the package in a checkout.
_ROOT = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"

TABLES = _ROOT / "tables"
VECTORS = _ROOT / "vectors"


def models() -> dict[str, Path]:
    return {path.stem: path for path in (_ROOT / "models").glob("*.safetensors")}


def precompiled(model: str) -> Path:
    return _ROOT / "models" / f"{model}.precompiled"


def replaced_models() -> list[Path]:
    """Return the files of earlier models, which lie in folders beside the current ones."""
    return sorted((_ROOT / "models").glob("*/*.safetensors"))


def recipes() -> dict[str, Path]:
    return {path.stem: path for path in (_ROOT / "recipes").glob("*.toml")}


def studies() -> dict[str, Path]:
    return {path.stem: path for path in (_ROOT / "studies").glob("*.toml")}


def vectors() -> dict[str, Path]:
    return {path.stem: path for path in VECTORS.glob("*.safetensors")}


def table(name: str) -> list[str]:
    """Return the lines of a character table, without its comments."""
    lines = (TABLES / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
