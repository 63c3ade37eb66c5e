"""The C functions of src/python/session.h. ctypes releases the GIL while they run."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p


class _Text(ctypes.Structure):
    _fields_ = [("bytes", c_void_p), ("size", c_size_t)]


_c = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "lib", "libopcost_python.so"))
_c.opcost_version.restype = c_char_p
_c.opcost_python_open.restype = c_void_p
_c.opcost_python_close.argtypes = [c_void_p]
_c.opcost_python_close.restype = None
_c.opcost_python_call.argtypes = [POINTER(_Text), c_void_p, POINTER(_Text), c_int, POINTER(c_bool)]
_c.opcost_python_main.argtypes = [POINTER(c_char_p)]


def version() -> str:
    return str(_c.opcost_version(), "ascii")


def open_session() -> int:
    handle: int | None = _c.opcost_python_open()
    if handle is None:
        raise MemoryError
    return handle


def close_session(handle: int) -> None:
    _c.opcost_python_close(handle)


def call(handle: int, words: Sequence[bytes], cancelled: c_bool) -> tuple[int, bytes]:
    """Returns the exit status, and the result or the error's message."""
    texts = (_Text * len(words))(*(_Text(ctypes.cast(c_char_p(word), c_void_p), len(word)) for word in words))
    out = _Text()
    status: int = _c.opcost_python_call(out, handle, texts, len(words), cancelled)
    return status, ctypes.string_at(out.bytes, out.size)


def run_command(argv: Sequence[str]) -> int:
    ended_by_null = (c_char_p * (len(argv) + 1))(*map(os.fsencode, argv))
    return int(_c.opcost_python_main(ended_by_null))
