"""The text of documents that hold HTML. They stay in UTF-8 here, which is what the parser reads.

Plain text has angle brackets too, as in `a < b` and `vector<int>`, and a browser would swallow those. So a document
goes to the parser only if it has an unmistakable tag, and its other angle brackets are escaped first.
"""

import html
import re
from functools import lru_cache
from html.entities import html5

_INLINE = "a|abbr|b|bdi|big|cite|code|del|em|font|i|ins|kbd|mark|nobr|q|s|small|span|strike|strong|sub|tt|u|var|wbr"
_BLOCKS = (
    "blockquote|body|br|center|dd|div|dl|dt|form|h1|h2|h3|h4|h5|h6|head|hr|html|iframe|img|input|li|link|meta|ol|"
    "option|p|pre|script|source|style|table|tbody|td|th|title|tr|ul"
)
_INLINE_NAMES, _COMMON_NAMES = set(_INLINE.split("|")), set(f"{_INLINE}|{_BLOCKS}".split("|"))
_HIDDEN_NAMES = ["script", "style", "noscript", "template"]

_NAME = r"[a-z][\w:.-]*+"
_ATTRIBUTE = r"""(?:\s+[\w:.@-]++){1,8}+(?:=|\s*=\s*["'])"""  # the first with a value, after a few without
_SURE_TAG = re.compile(
    rf"""< (?: /{_NAME}\s*>
             | (?:br|hr|p|li|html|body)\s*/?>
             | (?:{_INLINE}|{_BLOCKS}){_ATTRIBUTE}
             | !doctype\s | !--[^<]*?--> )""".encode(),
    re.IGNORECASE | re.VERBOSE,
)
# An angle bracket, with as much of what follows as it takes to tell whether it begins a tag.
_OPENING = re.compile(
    rf"""( < (?: /?{_NAME} (?: \s*/?> | (?={_ATTRIBUTE}) | \s )
               | !-- | !\[(?:CDATA\[)? | !doctype | \?[a-z] )? )""".encode(),
    re.IGNORECASE | re.VERBOSE,
)
_ENTITY = re.compile(rb"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,31};)")  # or escaped twice
_BLOCK_BREAK = b"\f\r\r"  # a blank line, across which no broken word is joined


def text_of(document: bytes) -> bytes:
    """One document without tags, scripts and styles, and with entities decoded. Its lines end in carriage returns."""
    if not _SURE_TAG.search(document):
        document = _decode_entities(document)  # feeds escape their HTML
        if not _SURE_TAG.search(document):
            return document
    # The space keeps a tag that the page only quotes from being taken for one, should the text come here again.
    return _decode_entities(_parse(document)).replace(b"<", b"< ")


def _parse(document: bytes) -> bytes:
    from selectolax.lexbor import LexborHTMLParser

    parts = _OPENING.split(document)
    parts[1::2] = map(_stand_ins(frozenset(parts[1::2])).__getitem__, parts[1::2])
    tree = LexborHTMLParser(b"".join([b"<body>", *parts]))
    tree.strip_tags(_HIDDEN_NAMES, recursive=True)
    return tree.text().encode().replace(b"\n", b"\r")


def _name(opening: bytes) -> str:
    return opening.strip(b"</> \t\r\f\v").decode()


@lru_cache(maxsize=256)  # the documents of one source tend to use the same tags
def _stand_ins(openings: frozenset[bytes]) -> dict[bytes, bytes]:
    closed = {_name(opening).lower() for opening in openings if opening.startswith(b"</")}
    return {opening: _stand_in(opening, _name(opening).lower() in closed, bool(closed)) for opening in openings}


@lru_cache(maxsize=4096)
def _stand_in(opening: bytes, has_end_tag: bool, in_page: bool) -> bytes:
    """What the parser gets for an opening. A document with no end tag at all is no page, and hides nothing.

    A visible element becomes the gap that it makes between words, and an empty <wbr> if it has attributes for the
    parser to read. That leaves the tree flat, where deep nesting would take quadratic time.
    """
    if opening.startswith((b"<!", b"<?")):
        return b"" if opening == b"<![CDATA[" else opening
    if not _is_tag(opening, has_end_tag):
        return b"&lt;" + opening[1:]
    name = _name(opening).lower()
    if name in _HIDDEN_NAMES and in_page and not opening.endswith(b"/>"):
        return opening
    gap = b"" if name in _INLINE_NAMES else b"\r" if name == "br" else _BLOCK_BREAK
    return gap if opening.endswith(b">") else gap + b"<wbr "


def _is_tag(opening: bytes, has_end_tag: bool) -> bool:
    name = _name(opening)
    if opening[-1:].isspace():  # <td nowrap>, but not a<b and c>d
        return len(name) > 1 and (has_end_tag or name.lower() in ("hr", "input"))
    if opening.endswith(b">") and b"/" not in opening:  # <li>, but neither vector<int> nor List<Option>
        return has_end_tag or (name.lower() in _COMMON_NAMES and (name.islower() or name.isupper()))
    return bool(name)


def _decode_entities(text: bytes) -> bytes:
    """Only whole entities count, so that R&D and a link's &copy=1 stay as they are."""

    def decode(entity: re.Match[bytes]) -> bytes:
        name = entity[1].decode()
        return (html.unescape("&" + name) if name[0] == "#" else html5.get(name, "&" + name)).encode()

    return _ENTITY.sub(decode, text).replace(b"\n", b"\r") if b"&" in text else text
