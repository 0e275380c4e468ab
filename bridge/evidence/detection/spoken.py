"""What spoken English looks like: fillers, false starts, and the word order of a question."""

import re

from bridge.evidence.terms import STOP_WORDS, word_set, words

_HESITATION = re.compile(r"(?<![\w-])(?:u+[mh]+|e+r+m?|a+h+|hm+|m+-?h?m+|uh-?huh|huh)(?![\w-])[,.]*", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?<!do )(?<!did )\byou know\b,?|\bi mean\b,?|\b(?:basically|actually|exactly|literally|really)\b,?|, like,",
    re.IGNORECASE,
)
# Broken-off words ("wh-"), dashes and ellipses.
_FRAGMENT = re.compile(r"(?<!\S)(?:[\w']+-|[-=|]+)(?!\S)|\.{3,}|…")
_STUTTER = re.compile(r"(?<![\w'])((?:[\w']+ ){0,2}[\w']+),? (?=\1\b(?!'))", re.IGNORECASE)
_OPENERS = re.compile(
    r"(?:(?:so|and|but|ok|okay|well|yeah|yes|no|right|alright|all right|oh|hey|now|then|also|like|wait|sorry|anyway"
    r"|cool|great|thanks|please|hang on|just curious|out of curiosity|by the way|one more thing|the other thing is"
    r"|(?:(?:a|one|one more|another|quick|next|last|my|the) )+question(?: is)?)\b(?![-'])[\s,.:;!?]*)+",
    re.IGNORECASE,
)

_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|shall|has|have|had)(?:n?'t)?|won't"
_SUBJECT = r"(?:i|you|we|he|she|they|it|there|this|that|these|those|the|a|an|our|your|my|their|any\w*|every\w*|some\w*)"
_WH = r"(?:what|where|when|why|who|how|which|whose)"
_REQUEST = (
    r"(?:(?:can|could|would|will) (?:you|someone|somebody|anyone) (?:please |just |quickly )?)?"
    r"(?:(?:tell|show|remind) (?:me|us)(?: about| of)?|(?:walk|talk|take) (?:me|us) through|help me understand)"
    r"|(?:i|we)(?:'m| am| was| were)? (?:just )?(?:wonder(?:ing)?|curious)(?: about)?"
    r"|i(?:'d like| would like| want| wanted| need) to (?:know|understand|ask)(?: about)?|any idea|i (?:forget|forgot)"
    r"|(?:do you|does any(?:one|body)) (?:happen to )?(?:know|remember|recall)|(?:can|could) you (?:explain|describe)"
)
_OPENS_QUESTION = re.compile(
    rf"{_WH}(?:'s|'re|'d|s)\b|how (?:many|much|long|often|big|come|about)\b|what (?:about|if)\b"
    rf"|(?:(?:in|on|at|for|from|to|under) )?{_WH} (?!(?:i|you|we|he|she|they|it|a|an|the|this|that|there|to)\b)\w"
    rf"|(?:do|have|had)(?:n't)? (?:i|you|we|they|these|those|any|the \w+s)\b|do (?!not\b)(?:\w+ )?\w+[^\Wsi]s \w"
    rf"|(?:is|are|does|did|can|should)(?:n?'t)? (?!(?:not|be|have|do|get|\w+ing)\b)\w+ \w"
    rf"|(?!do\b|don't|have\b|had\b)(?:{_AUXILIARY}) {_SUBJECT}\b|(?:explain|describe)\b",
    re.IGNORECASE,
)
# Inversion marks a question even in the middle of unpunctuated speech.
_INNER_QUESTION = re.compile(
    rf"\b(?:(?:how (?:many|much|long|often)|which|what) (?:\w+ ){{0,2}}(?:do|does|did) {_SUBJECT}\b"
    rf"|(?:how|where|why|when|what) (?:{_AUXILIARY}) (?!not\b|\w+ing\b)\w|(?:where|how)'s \w|what's (?:the|our|your)\b"
    rf"|(?:is|are) there\b|(?:do|did|does) (?:we|you|they)\b|{_REQUEST})",
    re.IGNORECASE,
)
REQUEST = re.compile(rf"\b(?:{_REQUEST})\b|^(?:explain|describe)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_SOCIAL = re.compile(
    r"\bhow (?:are|were|was|have) (?:you|things|everyone)\b(?! \w+ing \w)|\bhow's (?:it going|everyone)"
    r"|\b(?:how was|how's|a good|a nice) (?:your |the )?(?:weekend|day|week|holiday|trip|family|weather)\W*$"
    r"|\b(?:hear|see) (?:me|us|my|the screen)\b|\bany (?:other |more )?(?:questions|thoughts)\b"
    r"|\b(?:makes? sense|sounds? good|on mute|muted|you still there|is (?:that|this) (?:ok|okay|right|clear|fine))\W*$"
    r"|\b(?:shall|should|can) we (?:start|begin|get started|move on|wrap up|take a break)(?: now| then)?\W*$"
    r"|\b(?:get|grab|want|for|had|have) (?:a |some )?(?:coffee|lunch)\W*$|\btake your time|\bno (?:rush|hurry|worries)"
    r"|^(?:just |give me )?(?:one|a) (?:moment|second|sec|minute)\b|^if (?:you|that's) (?:know|can|have|ok|don't)",
    re.IGNORECASE,
)

# These frame a question without saying what it is about.
_EMPTY_WORDS = word_set("""
    per actual exact usual typical
    only ok okay yeah yes yep oh hey well like just kind sort kinda please sorry thanks thank right alright maybe
    guess think know mean say said tell wonder wondering curious quick question thing things stuff way ways bit lot
    guys anyway basically actually exactly really currently now still ever even already many much go goes going gonna
    got let lets look looks looking happen happens happened work works sure cool great good nice see wait somewhere
    anywhere codebase repo live lives located defined implemented explain describe figure supposed remind remember
""")
# These often only frame a question, but are sometimes its topic.
LIGHT_WORDS = word_set("""
    use uses used using get gets getting set make makes made handle handles handled handling code logic part piece find
    support supports management mechanism mechanisms internals implementation implement implements define defines
    long often need needs want take takes put come comes keep give call called deal pick turn turned big allow allowed
    run runs function class method module decide decides decided
    found finds finding useful making took taking kept keeping gave giving putting needed wanted coming came
    picked choose chose chosen went
""")


def tidy(text: str) -> str:
    text = text.replace("’", "'")
    for noise in (_FRAGMENT, _HESITATION, _ASIDE):
        text = noise.sub(" ", text)
    text = _STUTTER.sub(lambda twice: twice[0] if len(twice[1]) == 1 else "", " ".join(text.split()))
    return re.sub(r" (?=[,.?!])", "", text).strip(" ,.")


def without_openers(text: str) -> str:
    opening = _OPENERS.match(text)
    return text[opening.end() :] if opening else text


def says_something(word: str) -> bool:
    return word not in STOP_WORDS and word not in _EMPTY_WORDS


def topic_words(text: str) -> list[str]:
    return [word for word in words(REQUEST.sub(" ", text)) if says_something(word) and word not in LIGHT_WORDS]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def question_start(sentence: str) -> int | None:
    """Where a question begins in a tidied sentence, if it holds one."""
    start = len(sentence) - len(without_openers(sentence))
    if re.match(r"which (?:is|was|means|makes)\b", sentence[start:], re.IGNORECASE) and not sentence.endswith("?"):
        return None
    for clause in (start, *(comma.end() for comma in re.finditer(r"[,:;] (?:(?:so|and|but) )?", sentence))):
        is_relative = clause != start and sentence[clause:].lower().startswith(("which", "who", "when"))
        if _OPENS_QUESTION.match(sentence, clause) and not (is_relative and not sentence.endswith("?")):
            return clause
    if inner := _INNER_QUESTION.search(sentence):
        return inner.start()
    is_tag = re.search(r"\b(?:right|okay|ok|yeah|or (?:something|whatever|so))\?$", sentence, re.IGNORECASE)
    is_fragment = re.match(r"(?:or|from|instead|because|like|with)\b|$", sentence[start:], re.IGNORECASE)
    return start if sentence.endswith("?") and not is_tag and not is_fragment else None


def is_small_talk(text: str) -> bool:
    return _SOCIAL.search(text) is not None
