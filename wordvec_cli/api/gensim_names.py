"""What people who come from gensim type, and what it is called here. It is for error messages."""

OPTIONS = {
    "vector_size": "dim",
    "size": "dim",
    "sg": "model='skipgram'",
    "workers": "threads",
    "alpha": "lr",
    "iter": "epochs",
    "negative": "negatives (to train) or minus (to ask)",
    "ns_exponent": "noise_exponent",
    "sentences": "the first argument",
    "corpus_file": "the first argument",
    "positive": "the plain arguments",
    "topn": "k",
    "restrict_vocab": "among",
}
MEMBERS = {
    "most_similar": "neighbors(word) or analogy(a, b, c)",
    "similar_by_vector": "neighbors(vector)",
    "index_to_key": "words",
    "key_to_index": "words.find(word)",
    "vectors": "rows()",
    "vector_size": "dim",
    "get_vector": "vectors[word]",
    "save_word2vec_format": "save(path)",
    "wv": "the vectors themselves",
}
