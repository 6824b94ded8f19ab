import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.formats.scanning import Fields
from embedtool.kernels import decimals
from embedtool.text.decoding import Chunk


def written(values):
    values = np.asarray(values, np.float32).reshape(-1, 1)
    out = np.empty(decimals.WIDEST * len(values), np.uint8)
    return out[: decimals.write_rows(values, ord(" "), out)].tobytes()


def scanned(text):
    return Fields(Chunk.of(text, "file", 1)).values


def test_every_kind_of_float32_comes_back_with_the_same_bits():
    edges = np.float32([10.0**power for power in range(-45, 39)] + [2.0**power for power in range(-149, 128)])
    values = np.random.default_rng(0).integers(0, 2**32, 200_000, np.uint32).view(np.float32)
    values = np.concatenate([values[np.isfinite(values)], edges, np.nextafter(edges, 0), np.float32([0, -0.0])])
    text = written(values)
    assert max(map(len, text.split())) < decimals.WIDEST
    assert np.float32([float(field) for field in text.split()]).tobytes() == values.tobytes()
    assert scanned(text).astype(np.float32).tobytes() == values.tobytes()


def test_numbers_are_short_and_whole_ones_have_no_exponent():
    assert written([0.1, -2.5, 0, 1e6, 2**24 + 2, 1.5e-7]).split() == b"0.1 -2.5 0 1000000 16777218 1.5e-7".split()


@given(st.from_regex(r"[+-]?[0-9]{0,25}\.?[0-9]{1,25}([eE][+-]?[01]?[0-9])?", fullmatch=True))
def test_a_decimal_is_read_as_python_reads_it(text):
    assert scanned(text.encode() + b"\n")[0] == pytest.approx(float(text), rel=1e-14, abs=1e-46)


@pytest.mark.parametrize("text", ["-", ".", "1e", "e5", "1e+", "1.2.3", "0x10", "1,5", "nan", "inf", "--1", "１"])
def test_anything_else_is_no_number(text):
    assert math.isnan(*scanned(text.encode() + b"\n"))
