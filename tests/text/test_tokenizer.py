import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from embedtool.counting import shards
from embedtool.errors import UsageError
from embedtool.settings.tokens import Tokens
from embedtool.text import tokenizer, words
from embedtool.text.tokenizer import Tokenizer

TRICKY = "aZ09 \t\n'’__-.İıΣσßé\u0301\u0323\u00a0\u00ad\u200b\u2028\u0085\x1c中文ーกั้कि्™½ﬁ，😀"
TEXTS = st.text(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), max_size=60)
KINDS = [
    Tokens(),
    Tokens(keep_case=True),
    Tokens(stem="english"),
    Tokens(token_pattern=r"\w*"),
    Tokens(tokenizer="whitespace"),
    Tokens(tokenizer="whitespace", token_pattern=r"[^.]+", stem="russian"),
]


def tokens(text, **options):
    return Tokenizer(Tokens(**options)).tokens(text)


def twin(text):
    """Words and character pairs, by regular expressions."""

    def pairs(run):
        characters = regex.findall(r"\P{M}\p{M}*", run[0])
        return f" {' '.join(map(str.__add__, characters, characters[1:])) or run[0]} "

    scripts = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    text = regex.sub(rf"(?V1)(?:[{scripts}&&[\p{{L}}\p{{Nl}}]]\p{{M}}*)+", pairs, text)
    run = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
    return regex.findall(rf"{run}(?:(?:'|_+){run})*|\n", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("किताब पानी", ["किताब", "पानी"]),
        ("café cafe\u0301 CAFÉ", ["café"] * 3),
        ("don't don’t DON´T", ["don't"] * 3),
        ("İstanbul istanbul", ["istanbul"] * 2),
        ("ΟΔΟΣ οδος", ["οδος"] * 2),
        ("我爱北京。好", ["我爱", "爱北", "北京", "好"]),
        ("東京タワーとiPhone", ["東京", "京タ", "タワ", "ワー", "ーと", "iphone"]),
        ("กินข้าว", ["กิน", "นข้", "ข้า", "าว"]),
        ("한국어 단어", ["한국어", "단어"]),
        ("<unk> </s> nan null", ["unk", "s", "nan", "null"]),
        ("'quoted' __init__ new_york well-known", ["quoted", "init", "new_york", "well", "known"]),
        (
            "no\u00a0break soft\u00adhyphen zero\u200bwidth ﬁne Java™",
            ["no", "break", "softhyphen", "zero", "width", "fine", "java"],
        ),
        ("... 😀 —", []),
    ],
)
def test_words(text, expected):
    assert tokens(text) == expected


def test_colour_codes_leave_no_tokens():
    text = "\x1b[1;31mError\x1b(B\x1b[0m: un\x1b[01m\x1b[Kknown [31m"
    assert tokens(text) == ["error", "unknown", "31m"]
    assert tokens(text, tokenizer="whitespace") == text.split()
    shard = shards.tokenize(text.encode() + b"\n", Tokenizer(Tokens()), shards.Phrases.of([]))
    assert shard.words.decode().split() == tokens(text)


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0301\u00ad\u0323", "\u0301\uff9e"])
def test_a_pile_of_marks_is_cut_before_it_is_sorted(marks):
    assert tokens(f"x{marks * 5000}y") == tokens(f"x{marks * 15}y") != tokens(f"x{marks * 14}y")


def test_options():
    assert tokens("Élan VITAL", keep_case=True) == ["Élan", "VITAL"]
    assert tokens("Running connections", stem="english") == ["run", "connect"]
    assert tokens("C++ and #Tags, 42", token_pattern=r"(#)?[a-z+]+") == ["c++", "and", "#tags"]
    assert tokens("a b", token_pattern="a b") == []
    assert tokens("<unk> </s>\tCafe\u0301, x", tokenizer="whitespace") == ["<unk>", "</s>", "Cafe\u0301,", "x"]


@pytest.mark.parametrize(
    ("options", "message"), [({"stem": "englsh"}, "did you mean english"), ({"token_pattern": "("}, "--token-pattern")]
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        tokens("", **options)


@settings(max_examples=400)
@given(TEXTS)
def test_words_equal_their_regular_expression(text):
    assert words.separate(text) == "".join(token + " " for token in twin(text))


@settings(max_examples=200)
@given(TEXTS)
def test_normal_form_and_no_break_spaces_change_nothing(text):
    spellings = [unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text), text.replace(" ", "\u00a0")]
    assert [tokens(spelling) for spelling in spellings] == [tokens(text)] * 3


@pytest.mark.parametrize("kind", KINDS)
@given(TEXTS | st.lists(TEXTS, max_size=6).map(" ".join))
def test_the_kernel_path_gives_the_same_tokens(kind, text):
    rules = Tokenizer(kind)
    shard = shards.tokenize(text.encode() + b"\n", rules, shards.Phrases.of([]))
    spellings = shard.words.decode().split("\n")
    expected = [token for line in text.split("\n") for token in [*rules.tokens(line), ""]]
    assert [spellings[token] for token in shard.tokens] == expected


@pytest.mark.parametrize("kind", KINDS)
def test_slices_change_no_token(kind, monkeypatch):
    text = "Plain wörds, 中文字 and it's more " * 5
    whole = Tokenizer(kind).tokens(text)
    monkeypatch.setattr(tokenizer, "_SLICE", 7)
    assert Tokenizer(kind).tokens(text) == whole
