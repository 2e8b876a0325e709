import pytest

from wordvec_cli.errors import UsageError
from wordvec_cli.queries.questions import Question, analogy_line, analogy_question


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("king - man + woman", "king/man/woman"),
        ("king + woman - man", "king/man/woman"),
        ("king \N{MINUS SIGN} man + woman", "king/man/woman"),
        ("king-man+woman", "king/man/woman"),
        ("man:king::woman", "king/man/woman"),
        ("new york - u-s + c++", "new york/u-s/c++"),
        ("up -1 +1", "up/-1/+1"),
        ("a - +", "a/-/+"),
    ],
)
def test_the_ways_to_write_an_analogy(text, words):
    a, b, c = words.split("/")
    wanted = Question((a, c), (b,))
    assert analogy_line(text) == analogy_question(text.split()) == wanted
    assert analogy_line(str(wanted)) == analogy_question([str(wanted)]) == wanted


def test_a_sum_that_is_no_analogy_is_refused():
    with pytest.raises(UsageError, match="an analogy is"):
        analogy_question(["king", "+", "man", "+", "woman"])


def test_cells_between_tabs_may_hold_signs():
    assert analogy_line("tea - green\ttea\tsalt + pepper").words == (
        "tea - green",
        "tea",
        "salt + pepper",
    )
