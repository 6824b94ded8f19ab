"""What running text holds besides words: links, addresses, attachments, abbreviations, and words broken over lines.

`counting/cleaning.py` applies these rules only near the byte pairs that they need, so a new rule must be listed there.
"""

import re

import regex

# A letter that looks like a dot. It holds an abbreviation together while text is cut into words.
ABBREVIATION_DOT = "\N{LATIN LETTER SINOLOGICAL DOT}"

# A link also ends at a script without spaces, a dash or an emoji.
_LINK_REST = r'(?-i:[^\s<>"\])\u0e00-\u109f\u2000-\U0010ffff]*)'
_MAILBOX = r"[A-Za-z0-9_.+%\u00c0-\u052f-]"
_LABEL = r"[a-z0-9-]++\."
_DOMAINS = "com|org|edu|gov"  # not net, which is also ASP.NET and java.net
_SIGN_OF_LINK = re.compile(rf"[/@]|www\.|\.(?:{_DOMAINS})")  # which is ten times quicker to look for
_LINK = re.compile(
    rf"""(?:https?|s?ftps?|file|ssh|git|wss?|s3)://{_LINK_REST}
    | (?<!{_MAILBOX}) (?:mailto:)? {_MAILBOX}++ @ (?:[\w-]++\.)+ [a-z]{{2,}}
    | (?<![a-z0-9]) www\.(?:{_LABEL})*[a-z]{_LINK_REST}
    | (?<![a-z0-9.-]) (?:{_LABEL})+ (?:{_DOMAINS}|info|co|ly|be|io|me|gl|gg|tv|uk|de|fr|ru|eu)/{_LINK_REST}
    | (?<![a-z0-9.-]) (?:{_LABEL}){{2,}} (?:{_DOMAINS})(?![a-z0-9])
    | (?<=[a-z0-9]) \.(?:{_DOMAINS})(?![a-z0-9])  # Amazon.com is a name, and keeps its first part
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UUENCODED_LINE = re.compile(r"M(?<!\S.)[!-`]{60}(?!\S)")  # of an attachment in old mail or news

_INITIAL = r"[\p{Lu}\p{Ll}]\p{M}*"
_IN_WORD = r"[\p{Lu}\p{Ll}\p{N}\p{M}_]"
_ABBREVIATION = regex.compile(
    rf"(?<!{_IN_WORD})(?!(?<=\w['’])[st]\.)(?:[Pp][Hh]|{_INITIAL})(?:\.{_INITIAL}(?!{_IN_WORD}))+"  # not it's.I
)

_BREAK = regex.compile(r"(?:-[ \t]*+|[\u2010\xad])\r[\r\f \t]*+")
_FIRST_HALF = regex.compile(r"(?r)(?<![\w-])(?:\p{L}\p{M}*){2,}")
_SECOND_HALF = regex.compile(r"[\p{L}\p{M}]++(?!-\w)")
# With one of these beside it, a hyphen at a line's end is most likely the writer's and not the typesetter's.
_COMPOUND_STARTS = {"well", "self", "non", "half", "ill", "long", "short", "high", "low", "full", "cross"}
_COMPOUND_ENDS = {"based", "known", "related", "driven", "oriented", "specific", "term", "scale", "and", "und", "oder"}


def join_broken_words(text: str) -> str:
    """Line ends are carriage returns here, since a newline ends a document."""
    return _BREAK.sub(lambda gap: "" if _is_in_word(gap) else gap[0], text, concurrent=False) if "\r" in text else text


def _is_in_word(gap: regex.Match[str]) -> bool:
    """Not in well-known, Baden-Württemberg, out-of-date or 19-year."""
    if gap[0][0] == "\N{SOFT HYPHEN}":
        return True
    first = _FIRST_HALF.match(gap.string, 0, gap.start(), concurrent=False)
    second = _SECOND_HALF.match(gap.string, gap.end(), concurrent=False)
    if not first or not second or first[0].lower() in _COMPOUND_STARTS or second[0].lower() in _COMPOUND_ENDS:
        return False
    return second[0].islower() or (first[0] + second[0]).isupper()


def drop_links_and_attachments(text: str) -> str:
    lines = _UUENCODED_LINE.sub(" ", text).split("\n")
    return "\n".join([_LINK.sub(" ", line) if _SIGN_OF_LINK.search(line.lower()) else line for line in lines])


def tie_abbreviations(text: str) -> str:
    return _ABBREVIATION.sub(lambda found: found[0].replace(".", ABBREVIATION_DOT), text, concurrent=False)
