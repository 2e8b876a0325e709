"""The recipes of docs/architecture.md, carried out on a copy of the package."""

import re
import shutil
import textwrap

import numpy as np

import wordvec_cli as api
from tests.support import FOUR_SENTENCES, ROOT


def test_a_model_and_a_format_are_added_as_the_manual_says(wv, tmp_path):
    package = tmp_path / "wordvec_cli"
    shutil.copytree(ROOT / "wordvec_cli", package, ignore=shutil.ignore_patterns("*.nb?"))
    page = (ROOT / "docs" / "architecture.md").read_text()
    steps = re.findall(r"```\w+\n# (\S+\.py)(?:, after: (.*))?\n((?s:.*?))```", page)
    assert len(steps) == 5
    for name, anchor, code in steps:
        if anchor:
            text = (package / name).read_text()
            line = re.search(rf"(?m)^( *).*{re.escape(anchor)}\n", text)
            code = text.replace(line[0], line[0] + textwrap.indent(code, line[1]))
        (package / name).write_text(code.replace("import base, ", "import projection, base, "))

    api.cooc(FOUR_SENTENCES.splitlines(), min_count=1, output="m.cooc")
    script = """
        wv() { python -m wordvec_cli "$@"; }
        wv train m.cooc --model projection --dim 3 -o one.wv
        wv train m.cooc --model projection --dim 3 --spread 2 | wv convert -o two.jsonl
        wv convert two.jsonl -o two.wv
        wv train --help
        ! wv train m.cooc --model glove --spread 2
    """
    result = wv.shell(f"set -e\n{script}")
    assert np.allclose(2 * api.load("one.wv").rows(), api.load("two.wv").rows())
    assert "For projection. [default: 1]" in " ".join(result.text.split())
    assert "--spread does not apply to --model glove" in result.messages
    assert (tmp_path / "two.jsonl").read_text().startswith('{"word": "the"')
