"""Stop lists. The English one holds function words only: no noun, no adjective of quality, no verb of action."""

import re
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer
from embedtool.text.wordlist import read_lines

_DETERMINERS = """a an the this that these those each every either neither some any no all both few many much more most
    less least other others another such several enough own same"""
_PRONOUNS = """i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she
    her hers herself it its itself they them their theirs themselves who whom whose which what whoever whatever
    whichever anybody anyone anything somebody someone something everybody everyone everything nobody none nothing
    one"""
_PREPOSITIONS = """about above across after against along amid among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into like near of off on onto out
    outside over per since than through throughout till to toward towards under unlike until up upon via with within
    without"""
_CONJUNCTIONS = """and or but nor so yet if because although though while whilst whereas whether unless once when
    whenever where wherever why how however therefore thus hence otherwise moreover furthermore nevertheless whereby"""
_AUXILIARIES = """am is are was were be been being have has had having do does did doing can cannot could may might must
    shall should will would ought"""
_ADVERBS = """not also just only very too quite rather even ever never always often sometimes again already still then
    there here now else almost perhaps instead indeed etc"""
_CONTRACTIONS = """i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
    she'll it's it'd it'll they're they've they'd they'll that's there's here's what's who's where's how's let's isn't
    aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't shouldn't mustn't
    ain't"""
ENGLISH = " ".join(
    [_DETERMINERS, _PRONOUNS, _PREPOSITIONS, _CONJUNCTIONS, _AUXILIARIES, _ADVERBS, _CONTRACTIONS]
).split()
# Comments as most lists write them, and as Snowball's do. A line of hashtags is no comment.
_COMMENT = re.compile(r"^\s*#\S*\s+[^#\s].*|(?:^|\s)[#|]+\s.*")


def stop_list(choice: str) -> list[str]:
    """The words that --stopwords names: one list, or several with commas between them."""
    names = [choice] if Path(choice).exists() else choice.strip(",").split(",")
    return [word for name in names for word in _one_list(name)]


def _one_list(choice: str) -> list[str]:
    """In a file, white space, commas or semicolons separate the words."""
    if choice in ("en", "none"):
        return ENGLISH if choice == "en" else []
    if not Path(choice).exists():
        raise EmbedtoolError(f"--stopwords takes en, none or a file, and {choice} does not exist")
    pieces = " ".join(_COMMENT.sub("", line) for line in read_lines(Path(choice))).split()
    return [word for piece in pieces for word in re.findall("[^,;]+", piece) or [piece]]


def mark_stop_words(vocabulary: list[str], listed: list[str], tokenizer: Tokenizer, *, phrases: bool) -> list[bool]:
    """Which words of a vocabulary are on the list, in any case, or are phrases made only of words that are."""
    stops = {token.lower() for word in listed for token in tokenizer.tokens(word)}
    if not phrases:
        return [word.lower() in stops for word in vocabulary]
    return [word in stops or stops.issuperset(word.split(PHRASE_JOINER)) for word in map(str.lower, vocabulary)]
