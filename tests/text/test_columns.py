import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.errors import WvError
from wordvec_cli.text.source import TextSource


def column(path, name="text"):
    return b"".join(block.data for block in TextSource([path], columns=[name]).blocks()).decode()


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"a, b"\n2,c\n',
        "\ufeffid;Text\r\n1;a, b\r\n\r\n2;c",
        "Text\nexported today\n\nid\ttext\tstars\n1\ta, b\t5\n2\tc\t4\n",
        'Reviews,,\nid, text ,\n1, "a,\nb",\n2,c,\n',
        'id\ttext\n1\t"a,\nb"\n2\tc\n',
        "text\na, b\nc\n",
        'text\n"a, b"\nc\n',
        '{"text": "a,\\nb"}\n\n{"id": 2, "Text": ["c"]}\n',
    ],
)
def test_files_as_people_save_them(write, content):
    assert column(write(content)) == "a, b\nc\n"


def test_a_stray_quote_in_tsv_swallows_no_rows(write):
    assert column(write('id\ttext\n1\t"open\n2\tmiddle\n3\tclose"\n')) == '"open\nmiddle\nclose"\n'


def test_a_number_picks_a_column_where_there_is_no_header(write):
    assert column(write("Hi, you.\t你好\nRun!\t跑\n"), "2") == "你好\n跑\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,a\n", "no column 'text'; found 'id', 'body'"),
        ("id,text\n1,a\n2,b, c\n", "line 3: 3 cells where 2"),
        ("id,text\n1,a\n2\n", "line 3: 1 cells"),
        ('id,text\n1,"a\n2,b\n', "line 2: a quote is left open"),
        ('{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ('{"body": "a"}\n', "line 1: no key 'text'; found 'body'"),
        ('{"text": {"a": 1}}\n', "nested data"),
    ],
)
def test_errors_name_the_place_and_cause(write, content, message):
    with pytest.raises(WvError, match=message):
        column(write(content))


cells = st.lists(st.text('aé,;"\n\\ ', max_size=8).map(lambda text: f"x{text}y"), min_size=1)


@given(cells, st.sampled_from(",;\t"))
def test_any_table_that_csv_writes(write, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows(
        [("id", "text", "n")] + [(1, t, 2) for t in texts]
    )
    assert column(write(table.getvalue())) == "".join(t.replace("\n", " ") + "\n" for t in texts)


@given(cells)
def test_any_json_lines(write, texts):
    path = write("".join(json.dumps({"text": text}) + "\n" for text in texts))
    assert column(path) == "".join(text.replace("\n", " ") + "\n" for text in texts)
