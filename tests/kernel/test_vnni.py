"""The VNNI products give the exact sums, on any processor with AVX2: SIMDe emulates them."""

import ctypes
import subprocess
from pathlib import Path

import numpy as np
import pytest

from seqlabel import kernel
from seqlabel.arrays import aligned_zeros

PANEL, WORDS, OUTPUTS = 16, 11, 96


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    if not Path("/usr/include/simde").is_dir() or "avx" not in kernel.describe():
        pytest.skip("this needs SIMDe and AVX2")
    library = tmp_path_factory.mktemp("vnni") / "emulated.so"
    source = Path(__file__).with_name("emulated_vnni.c")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-mavx2", "-Wno-psabi", source, "-o", library], check=True
    )
    return ctypes.CDLL(library)


@pytest.mark.parametrize("vector_bits", [256, 512])
@pytest.mark.parametrize(("dtype", "top"), [(np.int8, 127), (np.int16, 8000)])
def test_the_sums_are_exact(emulated, vector_bits, dtype, top):
    random, each = np.random.default_rng(0), 4 // np.dtype(dtype).itemsize
    weights = random.integers(-top, top + 1, (OUTPUTS, WORDS * each))
    packed = aligned_zeros((OUTPUTS // PANEL, WORDS, PANEL, each), dtype)
    packed[:] = weights.reshape(-1, PANEL, WORDS, each).swapaxes(1, 2)
    for count in range(1, 10):
        rows = random.integers(0, top + 1, (count, WORDS * each), dtype)
        sums = aligned_zeros((count, OUTPUTS), np.int32)
        emulated.multiply(
            vector_bits, each == 4, packed.ctypes, WORDS, OUTPUTS, rows.ctypes, count, sums.ctypes
        )
        np.testing.assert_array_equal(sums, rows @ weights.T)
