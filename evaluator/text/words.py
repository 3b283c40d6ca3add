"""Words: their stems, and whether a text affirms or denies. The lists cover all supported languages."""

import re
import unicodedata
from functools import lru_cache

from evaluator.text.visible import fold

# Without accents. A word that means something in English, such as "die" or "car", is not among them.
_STOP_WORD_TEXT = """
a an the and or but of to in on at by for with from as is are was were be been being am it its this that
these those i me my you your we our us they their them he she his her him do does did have has had will
would can could may should s t ll re ve d m ca wo so if then than there here which who what when where how
also about into yes please just
der das den dem des ein eine einen einem einer eines und oder aber von vom zu zum zur im an auf bei beim fur
mit aus als ist sind sein wird werden wurde ich mir mich mein meine du dir dich dein deine deinen sie ihnen
ihr ihre ihren ihrem ihrer wir uns unser unsere unseren unserem unserer er es sich dies diese dieser dieses
haben habe hast kann kannst konnen wenn dann dass wie wo wann auch bitte ja da dazu dafur
le la les l un une de et ou mais au aux en dans sur par pour avec est sont etre ete je j mon ma mes tu te ta
tes vous votre vos nous notre nos il elle ils elles se sa ses ce cet cette ces c y ont avez avons ai peut
pouvez peux si que qu qui quel quelle quand comment aussi oui ne n
el los las lo una unos y o pero del al por para con es esta estan ser yo mi mis tus usted su sus nuestro
nuestra nuestros este ha han tiene tienes puede puedes puedo como cual cuando donde tambien
gli uno e ed di della dello dei delle dell alla ai alle dal dalla nel nella sul sulla sono essere io mio mia
ti tuo tua lei suo sua ci nostro nostra questo questa hai hanno puo puoi posso che cui quale quando anche
os um uma mas da dos das em na nas ao aos pelo pela com sao eu meu minha voce seu seus suas nosso nossa isso
tem pode qual onde tambem sim
het een maar op aan bij voor naar zijn wordt worden ik mijn jij jouw u uw wij ons onze ze hij dit dat deze
heeft hebt hebben kan kun kunt kunnen dan wat hoe waar wanneer ook
w we z ze za od po dla przez oraz lub albo ale jest sa byc sie moj moje ty twoj twoja twoje twoim pan pani
panstwo nasz nasza nasze naszej naszym tego tym ma masz moze mozesz mozna moge jesli czy jak ktory ktore
gdzie kiedy takze rowniez tak
"""
STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())
# The stem of every word that denies.
NEGATORS = frozenset({"not"})
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_NEGATOR = re.compile(
    r"\b(?:not|no|never|cannot|neither|nor|none|nothing|nichts?|kein(?:e[mnrs]?)?|nie(?:mals)?|pas|jamais"
    r"|aucune?|nunca|ning[uú]n[ao]?|tampoco|non|nessun[ao]?|não|nenhuma?|niets?|geen|nooit|nigdy)\b|n't\b"
)
_NO_DENIAL = re.compile(r"\b(?:not (?:only|just)|nicht nur|non (?:seulement|solo)|no[,.!])")
# In Portuguese, "no" means "in the".
_PORTUGUESE = re.compile(r"ão\b|ões\b|\b(?:em|uma?|na|ao|é|seu|sua|você|pode|até)\b")
_CLAUSE_END = re.compile(r"[;:()—]|, | - |\b(?:but|however|although|though|while|whereas|because|so)\b")

_YES = r"yes|yeah|yep|correct|true|absolutely|definitely|of course|certainly|sure|indeed|ja|oui|s[íì]|sim|tak"
_NO = (
    r"no|nope|false|incorrect|not (?:at all|really|yet|currently)|(?:i'm )?afraid not|not"
    r"|nein|non|não|nee|nie"
)
_REGRET = (
    r"sorry|unfortunately|sadly|leider|malheureusement|lamentablemente|purtroppo|infelizmente|helaas|niestety"
)
_POLARITY = re.compile(
    rf"\W*(?:(?:{_REGRET}|well|actually|good news|(?:the )?(?:short )?answer(?: is)?)\W+)?"
    rf"(?:(?P<yes>{_YES})|{_NO})(?: ?[,.!;:—]+| - |$| (?=(?:i|you|we|it|they|there|the)\b))"
)
_EMPHASIS = re.compile(
    rf"\b(?:{_YES}|{_REGRET}|no problem|\w+n't|natürlich|gerne?|bien sûr|claro|por supuesto|sin problema"
    r"|certo|natuurlijk|zeker|oczywiście)\b"
)
_ASKS = re.compile(r"(?:wh(?:at|o|en|ere|ich|y)|how|is|are|do|does|did|can|could|will)\b")
_PERSONAL = re.compile(
    r"\b(?:I|us|Sie|Ih[rn]\w*|(?i:m[ey]|your?|we|our|ich|[md]ein\w*|wir|unser\w*|je|mon|[nv]ous|[nv]otre|mis?|tus?"
    r"|t[ei]|usted|pued(?:o|es?)|nuestr\w+|posso|(?:mi|tu)[ao]|puoi|nostr\w|meu|minha|você|noss[ao]|ik|mijn|uw"
    r"|jouw|onze|mogę|możesz|(?:m|tw)[oó]j\w*|nasz\w*))\b"
)
_SUBJECT = r"i|you|we|they|he|she|it|there|(?:(?:the|my|your|an?|this|that|all) )?\S+"
_YES_NO_QUESTION = re.compile(
    r"(?P<verb>do|does|did|is|are|am|was|were|can|could|will|would|should|must|may|has|have) "
    rf"(?P<subject>{_SUBJECT}) (?P<rest>.+?)\W*",
    re.IGNORECASE,
)
# These look like yes-or-no questions, and are none.
_INDIRECT = re.compile(
    r"(?:(?:can|could|would|will) you (?:please )?(?:tell me|explain|describe|list|show me|give me)"
    r"|do you know) (?:(?:if|whether) (?P<statement>.+?)\W*|.*)",
    re.IGNORECASE,
)
# The user's "you" is the bot's "we".
_PERSONS = {"i": "you", "me": "you", "my": "your", "you": "we", "your": "our", "am": "are"}


def stems(text: str) -> frozenset[str]:
    """The stems of the words. Stop words count only where there is nothing else."""
    return content_stems(text) or frozenset(map(_stem, _tokens(text)))


@lru_cache(maxsize=4096)
def prefixes(text: str) -> frozenset[str]:
    """The first letters of each stem, so that the forms of a word match in other languages too."""
    return frozenset(stem[:5] if stem.isalpha() else stem for stem in stems(text))


@lru_cache(maxsize=4096)
def content_stems(text: str) -> frozenset[str]:
    """The stems of the words that are not stop words."""
    return frozenset(_stem(token) for token in _tokens(text) if token not in STOP_WORDS)


def _tokens(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", _NEGATOR.sub(" not", _folded(text)))
    return _WORD.findall(re.sub("[\u0300-\u036f]", "", letters))


def _folded(text: str) -> str:
    text = fold(text)
    return re.sub(r"\bno\b", "em", text) if _PORTUGUESE.search(text) else text


@lru_cache(maxsize=50_000)
def _stem(token: str) -> str:
    import snowballstemmer  # type: ignore[import-untyped]

    # A stemmer keeps the word as its state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(token))


def coverage(wanted: frozenset[str], found: frozenset[str]) -> float:
    """The share of the wanted stems that were found."""
    return len(wanted & found) / len(wanted) if wanted else 0.0


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(fold(sentence)) if any(map(str.isalnum, clause))]


def negates(text: str) -> bool:
    return _NEGATOR.search(_NO_DENIAL.sub("", _folded(text))) is not None


def split_yes_or_no(text: str) -> tuple[bool | None, str]:
    """Whether a plain text opens with a yes, a no or neither, and what follows that."""
    opening = _POLARITY.match(text.lower())
    return (opening["yes"] is not None, text[opening.end() :].strip()) if opening else (None, text)


def is_bare_yes_or_no(sentence: str) -> bool:
    """Whether it says no more than "Yes", "Yes, of course!" or "No, it doesn't"."""
    says_yes, rest = split_yes_or_no(sentence)
    return says_yes is not None and not content_stems(_EMPHASIS.sub("", fold(rest))) - NEGATORS


def asks(message: str) -> bool:
    """Whether a user's message is a question, with or without the mark."""
    return "?" in message or _ASKS.match(fold(message)) is not None


def is_personal(text: str) -> bool:
    """Whether it speaks of "I", "we" or "you"."""
    return _PERSONAL.search(text) is not None


def as_statement(question: str) -> str | None:
    """What a yes means: "Do you ship to Norway?" gives "We do ship to Norway." None for other questions."""
    last = re.split(r"(?<=[.!?]) (?=.)", question)[-1]
    asked = _YES_NO_QUESTION.fullmatch(last) or _YES_NO_QUESTION.fullmatch(last.rpartition(", ")[2])
    if indirect := _INDIRECT.fullmatch(last):
        parts = [indirect["statement"]] if indirect["statement"] else []
    elif asked:
        verb, subject, rest = asked["verb"].lower(), asked["subject"], asked["rest"]
        parts = [subject, rest] if verb == "do" else [subject, verb, rest]
    else:
        return None
    statement = " ".join(_PERSONS.get(word.lower(), word) for word in " ".join(parts).split())
    return f"{statement[0].upper()}{statement[1:]}." if statement else None
