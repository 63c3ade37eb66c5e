"""Builds release 1.0 from the project's history, as a peer."""

import subprocess
import sys
from pathlib import Path

from timing import output_of

HERE = Path(__file__).resolve().parent
RELEASE_COMMIT = "cd86149"


def build_release(folder: Path) -> Path | None:
    """Returns its build folder, or None if this checkout lacks the commit."""
    build = folder / "build"
    if not build.is_dir():
        command = ["git", "-C", HERE.parents[1], "archive", RELEASE_COMMIT]
        archive = subprocess.run(command, capture_output=True, check=False)
        if archive.returncode:
            return None
        print(f"building release 1.0 in {folder}", file=sys.stderr)
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    output_of("cmake", "-S", folder, "-B", build, "-G", "Ninja")
    output_of("cmake", "--build", build)
    return build


def build_host(name: str, release: Path, folder: Path) -> Path:
    """Compiles NAME.c of this folder against the shared library in a release's build folder."""
    program, library = folder / f"released_{name}", release.resolve() / "lib"
    linking = [f"-L{library}", f"-Wl,-rpath,{library}", "-lopcost"]
    output_of("cc", "-O2", f"-I{release / 'include'}", HERE / f"{name}.c", "-o", program, *linking)
    return program
