"""The kernels compile for ARM. LLVM can tell that on any machine."""

import re
import subprocess
import sys

import pytest

from tests.assembly import all_kernels
from tests.support import ROOT

TRAINING_KERNELS = [name for name in all_kernels() if ".train_" in name]


@pytest.fixture(scope="module")
def assembly(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aarch64")
    command = [sys.executable, "-m", "tests.assembly", "aarch64", folder]
    subprocess.run(command, cwd=ROOT, check=True, timeout=600)
    return {path.stem: path.read_text() for path in folder.iterdir()}


# It is one test because each of pytest's processes would compile everything for itself.
def test_every_kernel_compiles_and_training_uses_neon(assembly):
    assert set(assembly) == set(all_kernels()), "tests/assembly.py needs a job for each kernel"
    for name, code in assembly.items():
        assert re.search(r"\bldr\s+x\d+", code), name
        assert not re.search(r"\bbl\s+fmaf?$", code, re.MULTILINE), name
    assert TRAINING_KERNELS
    for name in TRAINING_KERNELS:
        fused = len(re.findall(r"\bfmla\s+v\d+\.4s", assembly[name]))
        scalar = len(re.findall(r"\bfmadd\s+s\d+", assembly[name]))
        assert fused > scalar, name
