"""No compiler checks a binding's declarations against dynemb.h, so this does.

A signature is a letter for each argument: i for int32_t, l for int64_t, d for double and p for any
pointer.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from dynemb import _library

ROOT = Path(__file__).resolve().parents[2]
NUMBERS = {
    **dict.fromkeys(["int32_t", "i32", "Int32"], "i"),
    **dict.fromkeys(["int64_t", "i64", "Int64"], "l"),
    **dict.fromkeys(["double", "f64", "Float64"], "d"),
}
Signatures = Iterator[tuple[str, str]]


def source(pattern: str) -> str:
    return "".join(path.read_text() for path in ROOT.glob(pattern))


def letters(types: list[str]) -> str:
    return "".join(NUMBERS.get(name.strip(), "p") for name in types)


def in_header() -> Signatures:
    for name, arguments in re.findall(r"dynemb_(\w+)\(([^()]*)\);", source("include/dynemb.h")):
        yield name, letters(re.findall(r"([^,]+?)\b\w+(?:,|$)", arguments))


def in_python() -> Signatures:
    values = {name: arguments for name, (arguments, _) in _library._RETURN_A_VALUE.items()}
    for name, arguments in (_library._RETURN_A_STATUS | values).items():
        yield name, arguments.replace("s", "p")


def in_rust() -> Signatures:
    for name, arguments in re.findall(
        r"fn dynemb_(\w+)\(([^()]*)\)", source("src/rust/src/ffi.rs")
    ):
        yield name, letters(re.findall(r":([^,]+)", arguments))


def in_julia() -> Signatures:
    call = r"dynemb_(\w+)\(((?:[^()]|\([^()]*\))*)\)"
    for name, arguments in re.findall(call, source("src/julia/src/*.jl")):
        yield name, letters(re.findall(r"::(\w+)", arguments))


@pytest.mark.parametrize("declared", [set(in_python()), set(in_rust()), set(in_julia())])
def test_signatures_match_the_header(declared: set[tuple[str, str]]) -> None:
    assert len(declared) > 30
    assert declared <= set(in_header())
