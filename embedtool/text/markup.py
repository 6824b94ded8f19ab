"""The text of documents that hold HTML.

Plain text has angle brackets too, as in `a < b` and `vector<int>`, and a browser would swallow those. So a document
goes to the parser only if it has an unmistakable tag, and its other angle brackets are escaped first.
"""

import html
import re
from functools import cache
from html.entities import html5

_INLINE = "a|abbr|b|bdi|big|cite|code|del|em|font|i|ins|kbd|mark|nobr|q|s|small|span|strike|strong|sub|tt|u|var|wbr"
_BLOCKS = (
    "blockquote|body|br|center|dd|div|dl|dt|form|h[1-6]|head|hr|html|iframe|img|input|li|link|meta|ol|option|p|pre|"
    "script|source|style|table|tbody|td|th|title|tr|ul"
)
_COMMON = f"{_INLINE}|{_BLOCKS}"
_HIDDEN = "script|style|noscript|template"
_NAME = r"[a-z][\w:.-]*+"
_ATTRIBUTE = r"""(?:\s+[\w:.@-]++){1,8}+(?:=|\s*=\s*["'])"""  # the first with a value, after a few without

_FLAGS = re.ASCII | re.IGNORECASE
_END_TAG = re.compile(rf"</({_NAME})\s*>", _FLAGS)
_SURE_TAG = re.compile(
    rf"""< (?: /{_NAME}\s*>
             | (?:br|hr|p|li|html|body)\s*/?>
             | (?:{_COMMON}){_ATTRIBUTE}
             | !doctype\s | !--.{{0,999}}?--> )""",
    _FLAGS | re.VERBOSE,
)
_DOUBTFUL_TAG = re.compile(
    rf"""< (?! /{_NAME}\s*>
             | (?-i:{_COMMON}|{_COMMON.upper()})>  # but not List<Option>
             | {_NAME}(?:{_ATTRIBUTE}|\s*/>) | (?:hr|input)\s
             | !(?:--|\[|doctype) | \?[a-z] )
        (?: ({_NAME}) (?=>|(?<!<.)\s) )?  # a tag after all if it has an end tag, but not a<b and c>d""",
    _FLAGS | re.VERBOSE,
)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE})(?=[\s/>])", _FLAGS)
_LINE_BREAK_TAG = re.compile(r"<br(?=[\s/>])", _FLAGS)
_ENTITY = re.compile(
    r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,31};)"
)  # maybe escaped twice

# Every visible element reaches the parser as this one, which has no content. That leaves the tree flat, where deep
# nesting would take quadratic time.
_EMPTY_TAG = "<wbr"
_BLOCK_BREAK = "\f\r\r"  # a blank line, across which no broken word is joined


def text_of(document: str) -> str:
    """One document without tags, scripts and styles, and with entities decoded. Its lines end in carriage returns."""
    if not _SURE_TAG.search(document):
        document = _decode_entities(document)  # feeds escape their HTML
        if not _SURE_TAG.search(document):
            return document
    # The space keeps a tag that the page only quotes from being taken for one, should the text come here again.
    return _decode_entities(_parse(document)).replace("<", "< ")


def _parse(document: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    document = document.replace("<![CDATA[", "").replace("]]>", "")
    closed = {name.lower() for name in set(_END_TAG.findall(document))}
    document = _DOUBTFUL_TAG.sub(
        lambda tag: tag[0] if (tag[1] or "").lower() in closed else "&lt;" + tag[0][1:], document
    )
    document = _INLINE_TAG.sub(_EMPTY_TAG, document)
    document = _LINE_BREAK_TAG.sub("\r" + _EMPTY_TAG, document)
    # With no end tag at all, this is a sentence about <script src="...">, and the rest of it is no script.
    document = _block_tag(hiding=bool(closed)).sub(_BLOCK_BREAK + _EMPTY_TAG, document)
    tree = LexborHTMLParser("<body>" + document)
    tree.strip_tags(_HIDDEN.split("|"), recursive=True)
    return tree.text().replace("\n", "\r")


@cache
def _block_tag(*, hiding: bool) -> re.Pattern[str]:
    spared = f"wbr|{_HIDDEN}" if hiding else "wbr"
    return re.compile(rf"</?(?!(?:{spared})[\s/>]){_NAME}", _FLAGS)


def _decode_entities(text: str) -> str:
    """Only whole entities count, so that R&D and a link's &copy=1 stay as they are."""

    def decode(entity: re.Match[str]) -> str:
        name = entity[1]
        return html.unescape("&" + name) if name[0] == "#" else html5.get(name, "&" + name)

    return _ENTITY.sub(decode, text).replace("\n", "\r")
