"""Builds the kernel and finds the packages. Everything else is in pyproject.toml."""

from glob import glob

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# Fused multiply-adds would round differently from NumPy, which the kernel must agree with.
UNIX_FLAGS = ["-std=c11", "-O3", "-fwrapv", "-ffp-contract=off", "-fvisibility=hidden"]


class BuildKernel(build_ext):
    def build_extension(self, extension: Extension) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = ["/std:c11"] if is_msvc else UNIX_FLAGS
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
