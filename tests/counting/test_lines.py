import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from embedtool.counting.interner import as_lines
from embedtool.counting.lines import Lines
from embedtool.counting.vectorizer import Vectorizer
from embedtool.kernels.tokens import UNKNOWN
from embedtool.settings.tokens import Tokens
from embedtool.text.tokenizer import Tokenizer

ENDINGS = st.text("ab\x01é中😀", max_size=4)
WORDS = st.lists(st.builds(str.__add__, st.sampled_from(["", "shared", "shared prefix"]), ENDINGS), max_size=40)


@given(WORDS, WORDS)
def test_lines_sort_and_are_found_as_strings_are(words, wanted):
    lines, ordered = Lines.of(as_lines(set(words))), sorted(set(words))
    lines = lines.take(lines.order())
    assert lines.text.tobytes() == as_lines(ordered)
    places = [ordered.index(word) if word in ordered else UNKNOWN for word in wanted]
    assert lines.find(Lines.of(as_lines(wanted))).tolist() == places


@given(WORDS)
def test_lines_have_equal_hashes_only_if_they_are_equal(words):
    assert len(set(Lines.of(as_lines(words)).hashes().tolist())) == len(set(words))


@given(st.lists(st.lists(st.sampled_from(["New", "york", "times", "yo-\nrk", "<br>", "other"])).map(" ".join)))
def test_one_text_is_vectorized_as_many_are(texts):
    words = ["new_york", "times", "york", "york_times"]
    vectorizer = Vectorizer(Tokenizer(Tokens()), [["new", "york"], ["york", "times"]], as_lines(words))
    counts, unknown = vectorizer.count(texts)
    tokens = [vectorizer.tokens(text) for text in texts]
    assert set(unknown) == set().union(*tokens) - set(words)
    for row, ids in zip(counts.to_scipy().toarray(), map(vectorizer.ids, tokens), strict=True):
        assert row.tolist() == np.bincount(ids[ids != UNKNOWN], minlength=len(words)).tolist()
