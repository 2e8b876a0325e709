"""The kernels hold no instruction of one CPU family, so they must pass on narrower CPUs too."""

import os
import platform
import subprocess
import sys

from tests.support import ROOT
from wordvec_cli.kernels.compiler import CPU_FEATURES

TARGETS = [{"NUMBA_CPU_NAME": "generic"}]
if platform.machine() == "x86_64" and "+avx2" in CPU_FEATURES:
    TARGETS.append({"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"})


def test_kernels_pass_on_a_generic_cpu_and_on_avx2():
    tests = [
        "tests/kernels",
        "tests/text/test_word_table.py",
        "tests/counting/test_windows.py",
        "tests/senses/test_clustering.py",
        "tests/alignment/test_methods.py::test_best_matches_are_numpys",
    ]
    runs = [
        subprocess.Popen(
            [
                sys.executable,
                "-m",
                "pytest",
                "-q",
                "-p",
                "no:cacheprovider",
                "-k",
                "not scikit",
                *tests,
            ],
            cwd=ROOT,
            env=os.environ | target,
            stdout=subprocess.PIPE,
        )
        for target in TARGETS
    ]
    for run in runs:
        report = run.communicate()[0].decode()
        assert run.returncode == 0, report
