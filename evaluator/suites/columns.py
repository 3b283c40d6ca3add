"""What each column or key of a file is: a part of a case, a check, a placeholder's value or bookkeeping."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from evaluator.checks.library import CHECKS
from evaluator.core.errors import nearest, polarity

# A case has at least one of these parts.
ASKING = frozenset({"question", "turns", "steps_before", "goal"})
EXPECTING = frozenset({"reference", "expect", *CHECKS})
_SIMULATED_USER = {"goal", "persona", "max_turns"}
_LABELS = {"id", "name", "tags", "priority", "skip", "known_failure"}
PARTS = ASKING | EXPECTING | _SIMULATED_USER | _LABELS | {"context", "steps_after"}
# Where two columns give one of these parts, their lists are joined.
JOINED = {"tags", *(name for name, check in CHECKS.items() if check.per_item)}
# A column of such a name may fill a placeholder, or stand among a case's notes. It is then no check.
USUAL_FIELDS = frozenset(name for name, check in CHECKS.items() if check.is_usual_field)
# A file with both of these columns was written by the `questions` command.
SOURCE, WRITTEN_BY = "source", "written_by"

# Other names for each part. An earlier name wins over a later one.
_ALIASES = {
    "question": "user_input question_text user_question user_query user_message user_prompt input query "
    "prompt questions messages message utterance q frage fragen pregunta preguntas domanda domande pergunta "
    "perguntas vraag vragen pytanie pytania fråga spørgsmål spørsmål kysymys otázka kérdés întrebare soru "
    "pertanyaan câu_hỏi вопрос вопросы питання ερώτηση سؤال السؤال שאלה प्रश्न คำถาม 问题 問題 提问 質問 "
    "질문",
    "reference": "expected_answer expected_response expected_output expected_reply expected_result expected "
    "expected_answers reference_answer reference_answers correct_answer golden_answer gold_answer "
    "ideal_answer best_answer ideal ground_truth ground_truths ground_truth_answer truth references answer "
    "answers a erwartete_antwort antwort antworten réponse_attendue réponse respuesta_esperada respuesta "
    "respuestas risposta_attesa risposta risposte resposta_esperada resposta respostas verwacht_antwoord "
    "antwoord odpowiedź svar vastaus odpověď válasz răspuns cevap jawaban câu_trả_lời ожидаемый_ответ ответ "
    "відповідь απάντηση جواب الجواب إجابة الإجابة תשובה उत्तर คำตอบ 标准答案 参考答案 答案 回答 答え 정답 "
    "답변",
    "context": "contexts reference_context reference_contexts retrieval_context retrieved_contexts kontext "
    "contexte contexto contesto",
    "id": "qid question_id case_id test_id test_case_id indice",
    "tags": "tag markers category categories critical is_critical kategorie catégorie categoria categorie",
    "priority": "prio severity",
    "role": "user_role ruolo",
} | {name: check.aliases for name, check in CHECKS.items()}
# The keys under which LangSmith, Langfuse and promptfoo nest the parts of a case.
_NESTING_KEYS = {"input", "inputs", "output", "outputs", "expectedoutput", "referenceoutputs", "vars"}
# One letter away from a name of ours, but words in their own right.
_NOT_MISSPELT = {"content", "contents", "turn", "person", "persons", "personal", "personas", "customs"}

# Whole names, as `normalize_key` gives them.
_BOOKKEEPING = re.compile(
    r"role|userrole|ruolo|persona|maxturns|title|status|version|topic|thema|tema|difficulty|meta(data)?|"
    r"(date|last)?(created|updated?|modified|added|changed|edited|reviewed|tested|written)(at|on|by|date)?|"
    r"(erstellt|geandert)(am|von)?|#|s?no|nr|number|row|index|test(no|nr|number)?|unnamed0|"
    # Ragas
    r"synthesizername|personaname|querystyle|querylength|evolutiontype|questiontype|episodedone|"
    r"retrievedcontextids|multiresponses|"
    # DeepEval
    r"actualoutput|additionalmetadata|customcolumnkeyvalues|sourcefile|tokencost|(input|output)tokencount|"
    r"completiontime|multimodal|"
    # LangSmith, Langfuse and promptfoo
    r"datasetid|datasetname|sourcerunid|sourcetraceid|sourceobservationid|splits?"
)
# One such word makes a name bookkeeping, as in `Review date`, unless another makes it sound like a check.
_BOOKKEEPING_WORD = re.compile(
    r"(note|comment|remark|description|owner|author|tester|assignee|date|timestamp|ticket)s?|jira|"
    r"notiz(en)?|(an|be)merkung(en)?|kommentare?|commentaires?|remarques?|notas?|comentarios?|autor|auteur|"
    r"datum|fecha|备注|備考|비고|комментарий|примечание"
)
_CHECK_WORD = re.compile(
    r"expect\w*|must\w*|should\w*|assert\w*|checks?|contains?|mentions?|includes?|match(es)?|regexp?|patterns?|"
    r"keywords?|gold(en)?|truth|correct|refus\w+|rubrics?|criteri\w+|required|metrics?|validation|"
    r"not|never|don|dont|nicht|avoid|forbidden|banned|prohibited|disallowed"
)


@lru_cache(maxsize=4096)
def normalize_key(name: str) -> str:
    """A name without its case, spacing, punctuation and Latin accents. One such as `#` stays as it is."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold()) or name


def is_bookkeeping(name: str) -> bool:
    """Whether the name is known to hold no expectation."""
    if _BOOKKEEPING.fullmatch(normalize_key(name)) or name.startswith(("x-", "__metadata")):
        return True
    words = _words(name)
    names_answer = not {"answer", "reference", "response", "source"}.isdisjoint(words)
    return any(map(_BOOKKEEPING_WORD.fullmatch, words)) and not (names_answer or sounds_like_a_check(name))


def sounds_like_a_check(name: str) -> bool:
    return any(map(_CHECK_WORD.fullmatch, _words(name)))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


_NAMES = [(part, part) for part in sorted(PARTS)]
_NAMES += [(alias, part) for part, aliases in _ALIASES.items() for alias in aliases.split()]
# Each known name with its part and its rank. The lower rank wins.
_RANKED = {normalize_key(name): (rank, part) for rank, (name, part) in reversed([*enumerate(_NAMES)])}


def intended_name(key: str) -> str | None:
    """The name of ours that an unknown key may be a misspelling of. It is never the key's opposite."""
    word = normalize_key(key)
    if word in _NOT_MISSPELT or word in _RANKED:
        return None
    aliases = [name for name, part in _NAMES if part in EXPECTING]
    for names, cutoff in ((PARTS, 0.83), (aliases, 0.9)):
        candidates = {normalize_key(name): name for name in names if polarity(name) == polarity(key)}
        # `reference_id` says something about a reference; it is no attempt to spell one.
        if (near := nearest(word, candidates, cutoff)) and not (near in word and len(word) > len(near) + 1):
            return candidates[near]
    return None


class Columns:
    """Maps a file's keys or headers to the parts of a case, whatever their case and spacing.

    `mapped` and `ignored` are the suite's `columns` and `ignore_columns`.
    A nested key is written with dots, as in `inputs.question`.
    """

    def __init__(
        self,
        mapped: Mapping[str, str] | None = None,
        placeholders: Collection[str] = (),
        ignored: Sequence[str] = (),
    ) -> None:
        self.placeholders = placeholders
        self.mapped = {
            ours if ours in placeholders else _RANKED.get(normalize_key(ours), (0, ours))[1]: theirs
            for ours, theirs in (mapped or {}).items()
        }
        self._mapped_parts = {normalize_key(theirs): part for part, theirs in self.mapped.items()}
        self._ignored = {normalize_key(name): name for name in ignored}
        # The keys that some case has had so far.
        self.seen: set[str] = set()

    def is_ignored(self, key: str) -> bool:
        return any(normalize_key(name) in self._ignored for name in (key, key.partition(".")[0]))

    def _ranked(self, key: str) -> tuple[int, str] | None:
        if part := self._mapped_parts.get(normalize_key(key)):
            return -1, part
        # promptfoo's `__expected` holds assertions, and no reference.
        if key.startswith("__") or self.is_ignored(key):
            return None
        outer, _, inner = key.partition(".")
        name = normalize_key(inner if inner and normalize_key(outer) in _NESTING_KEYS else key)
        is_field = name in USUAL_FIELDS and name in map(normalize_key, self.placeholders)
        return None if is_field else _RANKED.get(name)

    def part(self, key: str) -> str | None:
        return known[1] if (known := self._ranked(key)) else None

    def parts(self, keys: Iterable[str]) -> dict[str, str]:
        """The part for each key that has one. Of two names for one part, the more explicit wins."""
        known = sorted((ranked, key) for key in keys if (ranked := self._ranked(key)))
        names = {normalize_key(key) for _, key in known}
        chosen: dict[str, str] = {}
        for (rank, part), key in known:
            # `A` is the answer beside `Q`, and elsewhere the first of some choices.
            is_choice = normalize_key(key) == "a" and "q" not in names
            # In DeepEval's files, `tools_called` holds what a bot once did.
            is_record = normalize_key(key) == "toolscalled" and "expectedtools" in names
            if (rank < 0 or not (is_choice or is_record)) and (part in JOINED or part not in chosen.values()):
                chosen[key] = part
        # Without a simulated user, its parts are fields like any other.
        found = set(chosen.values())
        if "goal" not in found or ("goal" in self.placeholders and "persona" not in found):
            return {key: part for key, part in chosen.items() if part not in _SIMULATED_USER}
        return chosen

    def fields(self, keys: Collection[str]) -> dict[str, str]:
        """The key that fills each placeholder of the request."""
        by_part = {part: key for key, part in reversed(self.parts(keys).items())}
        by_name = {normalize_key(key.rpartition(".")[2]): key for key in keys}
        by_name |= {normalize_key(key): key for key in keys}
        found = {
            name: by_part.get(name) or (name if name in keys else by_name.get(normalize_key(name)))
            for name in self.placeholders
        }
        return {name: key for name, key in found.items() if key}

    def may_nest(self, key: str) -> bool:
        """Whether a mapping under this key is read key by key."""
        if _is_parent(key, self.mapped.values()):
            return True
        if normalize_key(key) in self._mapped_parts or key in self.placeholders or self.is_ignored(key):
            return False
        return normalize_key(key) in _NESTING_KEYS or is_bookkeeping(key.partition(".")[0])

    def may_expect(self, key: str) -> bool:
        is_check = self.part(key) in EXPECTING and normalize_key(key) not in USUAL_FIELDS
        return is_check or sounds_like_a_check(key) or normalize_key(key) == "critical"

    def nests_parts(self, key: str, inner: Collection[str]) -> bool:
        """Whether a mapping with the `inner` keys holds a question or an expectation."""
        asks = any(self.part(f"{key}.{name}") in ASKING for name in inner)
        is_note = is_bookkeeping(key)
        expects = any(self.may_expect(name) if is_note else self.part(name) in EXPECTING for name in inner)
        return asks or expects or _is_parent(key, self.mapped.values())

    def nests_question(self, key: str) -> bool:
        return normalize_key(key) == "inputs" or _is_parent(key, [self.mapped.get("question", "")])

    def missing(self, keys: Collection[str]) -> Iterator[tuple[str, str]]:
        """The entries of the suite's `columns` that name none of these keys."""
        names = set(map(normalize_key, keys))
        for ours, theirs in self.mapped.items():
            if normalize_key(theirs) not in names and not any(_is_parent(key, [theirs]) for key in keys):
                yield ours, theirs

    def mapping_problems(self) -> Iterator[str]:
        """The entries of the suite's `columns` that map a column to nothing that is read."""
        for ours in self.mapped:
            if ours not in (*PARTS, *self.placeholders) and not is_bookkeeping(ours):
                remedy = "Put our name first, like `question: Frage`, or use `ignore_columns`."
                guess = f"Did you mean `{name}`?" if (name := intended_name(ours)) else remedy
                yield f"`columns.{ours}` in the spec names no part of a case. {guess}"

    def line_to_ignore(self, names: Iterable[str]) -> str:
        """The line to paste into the suite, with the names that it has already."""
        return f"`ignore_columns: [{', '.join(map(_as_yaml, [*self._ignored.values(), *names]))}]`"

    def line_to_map(self, part: str, name: str) -> str:
        pairs = (": ".join(map(_as_yaml, pair)) for pair in (self.mapped | {part: name}).items())
        return f"`columns: {{{', '.join(pairs)}}}`"


def _is_parent(key: str, paths: Iterable[str]) -> bool:
    return any(path.lower().startswith(f"{key.lower()}.") for path in paths)


def _as_yaml(name: str) -> str:
    is_plain = re.fullmatch(r"\w([\w .()-]*[\w)])?", name) and name.lower() != "null"
    return name if is_plain else json.dumps(name, ensure_ascii=False)
