"""Builds the kernel and finds the packages. Everything else is in pyproject.toml."""

from glob import glob
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# They forbid fused multiply-adds, which round differently from NumPy. The scripts read them too.
GCC_FLAGS = Path("seqlabel/kernel/compile_flags.txt").read_text(encoding="ascii").split()
FLAGS = {
    "msvc": ["/std:c11"],
    # GCC spills AVX registers to a stack that it cannot align on Windows.
    "mingw32": [*GCC_FLAGS, "-Wa,-muse-unaligned-vector-move"],
}


class BuildKernel(build_ext):
    def build_extension(self, extension: Extension) -> None:
        extension.extra_compile_args = FLAGS.get(self.compiler.compiler_type, GCC_FLAGS)
        super().build_extension(extension)


setup(
    packages=[*find_packages(include=["seqlabel*"]), "seqlabel.resources"],
    cmdclass={"build_ext": BuildKernel},
    ext_modules=[
        Extension(
            "_seqlabel_kernel",
            sources=sorted(glob("seqlabel/kernel/*.c")),
            depends=sorted(glob("seqlabel/kernel/*.h")),
            optional=True,  # without a compiler, NumPy does the work
        )
    ],
)
