"""Turns keywords into a command line. Which options there are comes from the command's own parser."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._session import Session

# Keywords whose option has another name. Any other is the option's name, with _ for -.
_OPTION_OF = {"dims": "--dim", "inputs": "--input", "values": "--value", "params": "--set", "rewrites": "--rewrite"}

# Options about the command's own output. A result has methods for that.
_OUTPUT_KEYWORDS = ("format", "output", "watch")

_OFF_BY_NONE = ("precision", "train")  # for these, False is the command's word "none"
_LEAST_LIKENESS = 0.7  # of a misspelt keyword to the one that is suggested, from 0 to 1


@functools.cache
def _kinds(command: str) -> dict[str, str]:
    """For each option of a command: "flag", "once" or "repeated"."""
    return dict(Session().json("options", command))


def _option_of(keyword: str) -> str:
    return _OPTION_OF.get(keyword, "--" + keyword.replace("_", "-"))


def takes(command: str, keyword: str) -> bool:
    return _option_of(keyword) in _kinds(command)


def is_about_output(command: str, keyword: str) -> bool:
    is_fitted_device = (command, keyword) == ("fit", "output")
    return keyword in _OUTPUT_KEYWORDS and not is_fitted_device


def keywords(command: str) -> list[str]:
    keyword_of = {option: keyword for keyword, option in _OPTION_OF.items()}
    long_options = [option for option in _kinds(command) if option.startswith("--")]
    return sorted(keyword_of.get(option, option[2:].replace("-", "_")) for option in long_options)


def _is_list(value: object) -> bool:
    is_scalar_array = getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and not is_scalar_array


def _spell(value: Any) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if _is_list(value):
        return ",".join(map(_spell, value)) or "scalar"
    if hasattr(value, "item"):  # a number of NumPy, PyTorch or JAX
        return str(value.item())
    return str(value)


def _values(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={_spell(item)}" for name, item in value.items()]
    if _is_list(value):
        return [_spell(item) for item in value]
    return [_spell(value)]


def _flag_words(keyword: str, wanted: object, kinds: Mapping[str, str]) -> list[str]:
    if isinstance(wanted, str):
        raise TypeError(f"{keyword}: expected True or False, got {wanted!r}")
    option = _option_of(keyword)
    if wanted:
        return [option]
    opposite = "--no-" + option[2:]
    return [opposite] if opposite in kinds else []


def _unknown(command: str, keyword: str) -> TypeError:
    import difflib

    known = [each for each in keywords(command) if not is_about_output(command, each)]
    close = difflib.get_close_matches(keyword, known, n=1, cutoff=_LEAST_LIKENESS)
    hint = f"did you mean '{close[0]}'?" if close else f"there are {', '.join(known)}"
    return TypeError(f"unknown {command} option '{keyword}'; {hint}")


def words(command: str, options: Mapping[str, Any]) -> list[str]:
    """{"dims": {"batch": 8}, "overlap": False} gives ["--dim=batch=8", "--no-overlap"]. None is left out."""
    kinds = _kinds(command)
    line = []
    for keyword, value in options.items():
        option = _option_of(keyword)
        if option not in kinds:
            raise _unknown(command, keyword)
        if value is None:
            continue
        if value is False and keyword in _OFF_BY_NONE:
            line.append(f"{option}=none")
        elif kinds[option] == "flag":
            line += _flag_words(keyword, value, kinds)
        elif kinds[option] == "repeated":
            line += [f"{option}={word}" for word in _values(value)]
        else:
            line.append(f"{option}={','.join(_values(value))}")
    return line
