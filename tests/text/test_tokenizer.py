import binascii
import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from embedtool.counting import shards
from embedtool.counting.cleaning import clean
from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.tokens import Tokens
from embedtool.text import tokenizer, words
from embedtool.text.tokenizer import Tokenizer

TRICKY = "aZ09 \t\n'’__-.İıΣσßé\u0301\u0323\u00a0\u00ad\u200b\u2028\u0085\x1c中文ーกั้कि्™½ﬁ，😀"
TEXTS = st.text(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), max_size=60)
UUENCODED = binascii.b2a_uu(bytes(range(45)), backtick=True).decode()
SCRAPS = [
    UUENCODED,
    *["<p>", "</p>", "<b>", "</b>", "<br>", "<script>", "</script>", "<int>", "<", ">", "<!--", "-->", "<a href='x'>"],
    *[
        "&amp;",
        "&lt;",
        "&#10;",
        "&eacute;",
        "&",
        "http://t.co/x",
        "www.",
        "a@b",
        ".org",
        ".com/",
        "U.S.",
        ".",
        ":",
        "/",
    ],
    *[
        "l'",
        "é",
        "ab",
        "Cd",
        "EF",
        "well",
        "-",
        "\xad",
        "\u2010",
        "中",
        "\x1b[0m",
        "'s",
        " ",
        "\r",
        "-\r",
        "\n",
        "\t",
        "\f",
    ],
    "plain words that fill a block of sixty-four bytes with no sign at all ",
]
PROSE = st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join)
KINDS = [
    Tokens(),
    Tokens(tokenizer="words"),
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
        ("<unk> nan null", ["unk", "nan", "null"]),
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://t.co/Ab1?x=1&y=2#z, (HTTP://a.org/b) nowhttps://t.co/x", "see now"),
        ("www.example.de/a pic.twitter.com/xyz bit.ly/3x [text](ftp://a.b/c)more", "text more"),
        ("https://ru.wikipedia.org/wiki/Москва 见https://a.cn/x中文", "见 中文"),
        ("mail jo.müller+x@uni-bonn.de or <mailto:a@b.co.uk> at cs.cmu.edu", "mail or at"),
        (
            "Amazon.com ASP.NET/MVC node.js react@16.8 @name end.Start",
            "amazon asp net mvc node js react 16 8 name end start",
        ),
        ("The U.S. and U.S.A., e.g. a Ph.D. т.е. it's.I think", "the u.s and u.s.a e.g a ph.d т.е it's i think"),
        (
            "l'élève L’ÉLÈVE qu'il dell'anno l'U.E. aujourd'hui o'clock it's",
            "l élève l élève qu il dell anno l u.e aujourd'hui o'clock it's",
        ),
        ("كِتَاب كتاب أَحْمَد שָׁלוֹם שלום", "كتاب كتاب أحمد שלום שלום"),
        (
            "develop-\nment develop- \r\n  ment DEVELOP-\nMENT ent\xad\nwi\u2010\nckelt",
            "development development development entwickelt",
        ),
        (
            "well-\nknown rule-\nbased Baden-\nWürttemberg Ein-\nund out-of-\ndate 19-\nyear a -\nb",
            "well known rule based baden württemberg ein und out of date 19 year a b",
        ),
        (
            "<!DOCTYPE html><title>T</title><style>p{color:red}</style><script>if(a<b){x='</p>'}</script>K&ouml;ln",
            "t köln",
        ),
        ("<P CLASS=c1>un<b>like</b>ly<td>one<td>two<BR>pre-<li>post<!-- note --></P>", "unlikely one two pre post"),
        ("<p>a < b, a<b and c>d, vector<int>, List<Option></p><b>x</b>", "a b a b and c d vector int list option x"),
        ("if a<b or vector<int> has a <div> or <script> tag", "if a b or vector int has a div or script tag"),
        ('why is <script src="x.js"> slow', "why is slow"),
        ("<item><Head>one</Head><o:p>two</o:p><![CDATA[<i>three</i>]]></item>", "one two three"),
        ("AT&amp;T R&D &amp;amp; don&#39;t&nbsp;go &notes; &#x41;", "at t r d don't go notes a"),
        ("<td nowrap>a</td><hr noshade>b<a title='x > y'>c</a><script/>d<?php e ?>", "a bc d"),
        (f"begin {UUENCODED} MS-DOS", "begin ms dos"),
        ("&lt;p&gt;escaped&lt;/p&gt;", "escaped"),
        ("<code>&lt;b&gt;quoted&lt;/b&gt;</code>", "b quoted b"),
    ],
)
def test_prose(text, expected):
    assert tokens(text) == expected.split()


def test_the_words_tokenizer_has_none_of_the_rules_for_prose():
    text = "<p>U.S. l'élève&amp;</p> https://t.co develop-\nment كِتَاب"
    expected = "p u s l'élève amp p https t co develop ment كِتَاب"
    assert tokens(text, tokenizer="words") == expected.split()


def test_a_pattern_sees_links_but_no_markup():
    assert tokens("<b>a@b.org</b> U.S.", token_pattern=r"\S+") == ["a@b.org", "u.s."]


def test_an_abbreviation_is_not_stemmed():
    assert tokens("U.S. dogs", stem="english") == ["u.s", "dog"]


def test_another_release_of_the_stemmer_is_refused():
    with pytest.raises(EmbedtoolError, match=r"Snowball 2.9.*pip install"):
        tokens("international", stem="english", stemmer_release="2.9")


@given(PROSE)
def test_cleaning_keeps_the_documents_and_their_tokens(text):
    rules = Tokenizer(Tokens())
    cleaned = clean(rules, text.encode()).tobytes().decode()
    assert list(map(rules.tokens, cleaned.split("\n"))) == list(map(rules.tokens, text.split("\n")))


def test_colour_codes_leave_no_tokens():
    text = "\x1b[1;31mError\x1b(B\x1b[0m: un\x1b[01m\x1b[Kknown [31m"
    assert tokens(text) == ["error", "unknown", "31m"]
    assert tokens(text, tokenizer="whitespace") == text.split()
    shard = shards.tokenize(text.encode() + b"\n", Tokenizer(Tokens()), shards.Phrases.of([]))
    assert shard.words.decode().split() == tokens(text)


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0301\u00ad\u0323", "\u0301\uff9e"])
def test_a_pile_of_marks_is_cut_before_it_is_sorted(marks):
    assert tokens(f"x{marks * 5000}y") == tokens(f"x{marks * 15}y") != tokens(f"x{marks * 14}y")


def test_every_mark_is_removed_however_many_there_are():
    assert tokens("كِتَاب so\u00adft " * 100) == ["كتاب", "soft"] * 100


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
    assert not words.are_separate(text + "\n") or words.separate(text).split() == text.split()


@settings(max_examples=200)
@given(TEXTS)
def test_normal_form_and_no_break_spaces_change_nothing(text):
    spellings = [unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text), text.replace(" ", "\u00a0")]
    assert [tokens(spelling) for spelling in spellings] == [tokens(text)] * 3


@pytest.mark.parametrize("kind", KINDS)
@given(TEXTS | PROSE | st.lists(TEXTS, max_size=6).map(" ".join))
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
