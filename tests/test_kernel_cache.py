from pathlib import Path

import numba
import pytest

from wordvec_cli.kernels import compiler


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Makes the same kernel as a new process would, with a cache of its own."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def make():
        def shifted(number):
            return number + 0x12345678

        return compiler.kernel(shifted)

    return make


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbc", lambda data: data[: len(data) // 2]),
        ("nbc", lambda data: data.replace(b".text", b".test")),
    ],
)
def test_a_damaged_kernel_is_compiled_and_kept_again(new_kernel, tmp_path, suffix, damage):
    new_kernel()(0)
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    for hits in (0, 1):
        kernel = new_kernel()
        assert (kernel(1), len(kernel.stats.cache_hits)) == (0x12345679, hits)


def test_a_kernel_runs_although_it_cannot_be_kept(new_kernel, notes):
    kernel = new_kernel()
    folder = Path(kernel.stats.cache_path)
    folder.rmdir()
    folder.touch()
    assert kernel(1) == 0x12345679
    assert "cannot keep the kernels" in notes[-1]
