"""Builds the C library with the project's Makefile, and puts it in the package."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
PACKED = "libdynemb"  # the folder in which a source distribution carries the C library
ROOT = HERE / PACKED if (HERE / PACKED).is_dir() else HERE.parents[1]
BUILD = os.environ.get("BUILD", "build")
LIBRARY = Path(os.environ.get("DYNEMB_WHEEL_PARTS", BUILD), "libdynemb.so")  # see wheel.mk
MAKE = ["make", "--silent", "--no-print-directory", "-C", str(ROOT)]


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        subprocess.run([*MAKE, f"-j{len(os.sched_getaffinity(0))}", str(LIBRARY)], check=True)
        package = HERE if self.editable_mode else Path(self.build_lib)
        self.copy_file(str(ROOT / LIBRARY), str(package / "dynemb"))


class SourcesWithLibrary(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        for folder in ("include", "lib"):
            shutil.copytree(ROOT / folder, Path(base_dir, PACKED, folder))
        for file in ("Makefile", "LICENSE"):
            shutil.copy(ROOT / file, Path(base_dir, PACKED))


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class AnyPythonWheel(bdist_wheel):
    """ctypes ties the wheel to a platform, but not to a version of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]

    def egg2dist(self, egginfo_path: str, distinfo_path: str) -> None:
        """Adds our licence, and those that `make wheel` puts beside the library."""
        super().egg2dist(egginfo_path, distinfo_path)
        licences = Path(distinfo_path, "licenses")
        licences.mkdir(exist_ok=True)
        for file in (ROOT / "LICENSE", *(ROOT / LIBRARY).parent.glob("LICENSE.*")):
            shutil.copy(file, licences)


setup(
    version=subprocess.check_output([*MAKE, "version"], text=True).strip(),
    distclass=PlatformDistribution,
    cmdclass={
        "build_py": BuildWithLibrary,
        "sdist": SourcesWithLibrary,
        "bdist_wheel": AnyPythonWheel,
    },
)
