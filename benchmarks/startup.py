"""Every command on a tiny input, where nearly all the time is start-up."""

from benchmarks.data import Data
from benchmarks.measure import show, time_wv

_COMMANDS = """\
tokenize text
bpe text --size 300 -o bpe
tokenize text --bpe bpe
phrases text -o table
tokenize text --phrases table
vocab text -o vocab
pairs text
cooc text --vocab vocab -o cooc
merge cooc cooc -o /dev/null
train text --dim 16 --epochs 1 -o vectors.wv
train text --dim 16 --epochs 1 --preset best -o ngrams.wv
train cooc --dim 16 --epochs 1 --model glove -o /dev/null
train cooc --dim 16 --model ppmi -o /dev/null
neighbors < words
neighbors -e ngrams.wv $(sed -n 1p words)zzz
embed text
eval vectors.wv questions
align vectors.wv vectors.wv --dictionary dictionary -o map
apply map vectors.wv -o /dev/null
translate map vectors.wv vectors.wv < words
drift vectors.wv vectors.wv
stability vectors.wv ngrams.wv
reduce vectors.wv --dim 4 -o /dev/null
senses induce text --min-count 20 --merge 0.99 -o senses.wv
senses show -e senses.wv $(sed -n 1p words)
senses tag text -e senses.wv
convert vectors.wv --to word2vec
info vectors.wv
plot vectors.wv --method pca -o page.html"""


def tiny(data: Data) -> None:
    """The first 50 kB of the tokens."""
    data.derived("text", f"head -c 50000 {data.tokens} | sed '$d'")
    words = data.derived("words", f"wv vocab {data.path('text')} --max-size 100 | cut -f1")
    data.derived("dictionary", f"paste {words} {words}")
    data.derived("questions", f"echo ': all'; paste - - - - < {words}")
    for command in _COMMANDS.splitlines():
        show(command[:38], time_wv(f"cd {data.work} && wv {command} -q"))
