import logging
import os
import shutil
import struct
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import ROYALS, make_vectors, random_vectors, save, two_languages
from wordvec_cli.api.vectors import wrap
from wordvec_cli.errors import WvError
from wordvec_cli.plotting import figure, fonts
from wordvec_cli.plotting.plot import plot
from wordvec_cli.plotting.scene import compose_scene
from wordvec_cli.plotting.settings import PlotSettings

HOSTILE = ["</script><script>window.broken=1</script>", "<b>", "$x$", "<!--", "a&amp;\x1b"]
SHOWN = [*HOSTILE[:-1], "a&amp;\\x1b"]
BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
SPY = """
window.drawn = [];
const pens = CanvasRenderingContext2D.prototype, { fillText, clearRect } = pens;
pens.clearRect = function (...all) { drawn.length = 0; clearRect.apply(this, all); };
pens.fillText = function (text, x, y) {
  drawn.push([text, x, y, this.measureText(text).width, this.fillStyle]);
  fillText.call(this, text, x, y);
};
"""


def hostile_vectors(count):
    rows = np.random.default_rng(0).normal(size=(count, 8))
    return make_vectors(
        dict(zip([*HOSTILE, *(f"w{n}" for n in range(count))], rows, strict=False)), name="<i>.wv"
    )


def test_two_dimensions_are_drawn_as_they_are(write):
    rows = {"origin": [0, 0], "right": [5, 0], "up": [0, 2]}
    scene = compose_scene([make_vectors(rows)], PlotSettings())
    assert scene.places.tolist() == list(rows.values())
    assert scene.neighbors[0].tolist() == [2, 1]
    listed = compose_scene([make_vectors(rows)], PlotSettings(words=write("up\norigin\n")))
    assert listed.places.tolist() == [[0, 2], [0, 0]]


def test_arrows_bring_their_words_and_stay_parallel(write):
    scene = compose_scene(
        [make_vectors(ROYALS)], PlotSettings(arrows=write("King queen\nman woman\nman zebra\n"))
    )
    assert scene.words == ["king", "queen", "man", "woman"]
    first, second = (scene.places[head] - scene.places[tail] for tail, head in scene.arrows)
    assert np.allclose(first, second, atol=1e-5)


def test_the_choice_of_words_and_colours(write):
    a, b = two_languages()
    with pytest.raises(WvError, match="share no space"):
        compose_scene([a, b], PlotSettings())
    both = [a, replace(b, space="a")]
    scene = compose_scene(both, PlotSettings(top=3))
    assert (scene.words, scene.color) == (["a0", "b0", "a1", "b1", "a2", "b2"], "file")
    scene = compose_scene(
        both, PlotSettings(words=write("b7\na9\nzebra\na1\n"), color="cluster", clusters=3)
    )
    assert (scene.words, scene.files.tolist(), len(set(scene.clusters))) == (
        ["b7", "a9", "a1"],
        [1, 0, 0],
        3,
    )
    assert [
        compose_scene([a], PlotSettings(top=60, method=way)).method for way in (None, "pca")
    ] == [
        "tsne",
        "pca",
    ]


def test_an_svg_keeps_words_as_text_and_repeats_exactly():
    first, again = (plot([hostile_vectors(8)], PlotSettings("svg")) for _ in range(2))
    assert first == again
    texts = {
        node.text for node in ElementTree.fromstring(first).iter() if node.tag.endswith("text")
    }
    assert texts == {*SHOWN, "w0", "w1", "w2"}


def test_printed_labels_do_not_overlap():
    scene = compose_scene([random_vectors(250, 5)], PlotSettings("png", method="pca"))
    drawn = figure._draw(scene, scene.words, [])
    drawn.draw_without_rendering()
    boxes = [text.get_window_extent() for text in drawn.axes[0].texts]
    assert len(boxes) > 150
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_missing_font_is_named(monkeypatch):
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    with pytest.raises(WvError, match="Noto Sans CJK"):
        plot([make_vectors({"猫": [1, 0], "狗": [0, 1]})], PlotSettings("png"))


def test_the_command_picks_the_kind_by_name(wv):
    save(make_vectors(ROYALS), "v.wv")
    wv("plot", "v.wv", "--words", "-", "-o", "p.png", stdin="king\t0.9\nqueen\t0.8\nman\t0.7\n")
    data = Path("p.png").read_bytes()
    assert data.startswith(b"\x89PNG")
    assert min(struct.unpack(">2I", data[16:24])) > 400


def test_the_page_works_offline_in_a_browser(tmp_path):
    from playwright.sync_api import sync_playwright

    vectors, path, problems = hostile_vectors(1500), tmp_path / "page.html", []
    path.write_bytes(plot([vectors], PlotSettings(method="pca")))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(offline=True)
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda request: request.url == path.as_uri() or problems.append(request.url)
        )
        page.add_init_script(SPY)
        page.goto(path.as_uri())
        left = page.locator("canvas").bounding_box()["x"]

        def labels():
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            return page.evaluate("drawn")

        first = labels()
        assert {SHOWN[0], "<b>"} <= {label[0] for label in first}
        for (_, x, y, width, _), (_, u, v, other, _) in combinations(first, 2):
            assert abs(y - v) >= 13 or x + width <= u or u + other <= x

        _, x, y, _, _ = next(label for label in first if label[0] == "<b>")
        page.mouse.move(left + x + 5, y)
        assert labels()[-1][::4] == ["<b>", "#ffffff"]
        page.mouse.click(left + x + 5, y)
        listed = page.locator("#list span:first-child").all_text_contents()
        assert listed == [neighbor.word for neighbor in api.neighbors(wrap(vectors), "<b>")]

        page.mouse.down(), page.mouse.move(left + x + 45, y + 20), page.mouse.up()
        assert labels()[0][1:3] == pytest.approx([x + 40, y + 20], abs=25)
        page.mouse.wheel(0, -1200)
        page.wait_for_function("view.scale > 2 * view.fitted")
        assert {label[0] for label in labels()} - {label[0] for label in first}

        page.fill("#search", "W1234")
        page.press("#search", "Enter")
        assert labels()[0][0] == "w1234"
        page.fill("#search", ""), page.click("#reset")
        colours = len({label[4] for label in labels()})
        page.select_option("#color", "file")
        assert colours > 5 > len({label[4] for label in labels()})
        assert page.inner_text("#legend").endswith("<i>.wv")
        assert not page.evaluate("window.broken || document.querySelector('b, i')")
    assert not problems


def test_drawing_neither_uses_nor_changes_the_callers_matplotlib():
    import matplotlib

    files, job, logger = (
        [make_vectors(ROYALS)],
        PlotSettings("svg"),
        logging.getLogger("matplotlib"),
    )
    plain = plot(files, job)
    with matplotlib.rc_context({"figure.facecolor": "red", "svg.fonttype": "path"}):
        before = matplotlib.rcParams.copy()
        assert plot(files, job) == plain
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert logger.level == logging.NOTSET


@pytest.mark.parametrize(("backend", "kept"), [("pdf", "pdf"), ("absent", "None")])
def test_any_mplbackend_is_left_for_the_caller(backend, kept):
    program = """
import os
from wordvec_cli.plotting.isolation import default_matplotlib
with default_matplotlib():
    import matplotlib
print(os.environ["MPLBACKEND"], matplotlib.get_backend(auto_select=False))
"""
    environment = os.environ | {"MPLBACKEND": backend}
    shown = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert shown.split() == [backend, kept]


def test_characters_that_xml_forbids_are_spelled_out():
    vectors = make_vectors({"a\ufffe": [0, 0], "b\uffff": [1, 1], "c\x00": [2, 0]})
    texts = ElementTree.fromstring(plot([vectors], PlotSettings("svg"))).itertext()
    assert {"a\\ufffe", "b\\uffff", "c\\x00"} <= set(texts)
