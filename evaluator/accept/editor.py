"""Making edits in one file, whatever its format.

The same words may stand in a question, a comment and several expectations. To learn which is which, a draft
of the file gets a numbered marker after each occurrence, and is read as a run would read it. The markers
then show in the cases. The edited file is read in the same way, and must give exactly the intended cases.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.accept.files import Editable
from evaluator.analysis.edits import REFERENCE, Edit, edited_text, whole_words
from evaluator.checks.library import is_prohibition, reads_reference
from evaluator.core.cases import Ask, Case, PageStep, Verify
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path
from evaluator.text.changes import only_change

# The most drafts that are read in search of the occurrences. A marker can make a draft invalid.
MAX_DRAFTS = 60

_MARKER = re.compile(r"zq(\d+)qz|707(\d{6})707")
# What a format may read as more than text.
_SYNTAX = re.compile(r"""[^\w .%€$£/-]|^\W""")
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]))")
# How a file may write a character of a value.
_ESCAPED = {" ": r"\s+", '"': r'(?:\\"|""|")', "'": "''?", "\\": r"\\\\?", "/": r"\\?/", "|": r"\\?\|"}


class Value(NamedTuple):
    """One text or number of a case."""

    turn: int
    # A check's name, "reference", or nothing for what is not expected but sent.
    check: str
    text: str


class _Occurrence(NamedTuple):
    # The position of its text in the file's, and its own in that text.
    part: int
    start: int
    end: int
    words: str


# The position of a case in the file, and that of one of its values.
_Slot = tuple[int, int]


def values_of(case: Case) -> list[Value]:
    turn, values = -1, [Value(0, "", text) for text in _texts([case.fields, case.tags, case.skip])]
    for action in (step.action for step in case.steps):
        turn += isinstance(action, Ask) or (isinstance(action, PageStep) and action.role == "sends")
        parts: dict[str, Any] = {"": repr(action)}
        if isinstance(action, Ask):
            parts = {"": [action.text, action.context, action.earlier]}
        elif isinstance(action, Verify):
            name = action.expectation.check
            parts = {name: action.expectation.value, REFERENCE: action.references * reads_reference(name)}
            parts[""] = [name, action.context]
        values += [Value(turn, check, text) for check, part in parts.items() for text in _texts(part)]
    return values


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _texts(item)
    else:
        yield str(value)


class Editor:
    def __init__(self, file: Editable, read: Callable[[Path], list[Case]]) -> None:
        """`read` gives the cases that a file has, if it stands in this one's place."""
        self._file, self._read = file, read
        self._cases = read(file.path)
        self._values = [*map(values_of, self._cases)]
        self._drafts = 0

    def edit(self, wanted: Mapping[int, Sequence[Edit]]) -> tuple[list[str], dict[int, str]]:
        """The file's new texts, and why a case could not be edited. Cases go by their positions.

        A case gets all of its edits or none.
        """
        wanted = {case: [*map(_narrowed, edits)] for case, edits in wanted.items()}
        words = {edit.old for edits in wanted.values() for edit in edits}
        found = self._find([own for text in sorted(words) for own in self._occurrences(text)])
        problems: dict[int, str] = {}
        while True:
            chosen = {
                own: text for own, slots in found.items() if (text := self._new_text(own, slots, wanted))
            }
            done = {(*slot, own.words) for own in chosen for slot in found[own]}
            stuck = {
                case: problem
                for case, edits in wanted.items()
                if (problem := self._problem(case, edits, done, found))
            }
            if not stuck:
                break
            # Their occurrences may be shared with cases that seemed possible so far.
            problems |= stuck
            wanted = {case: edits for case, edits in wanted.items() if case not in stuck}
        texts = self._replaced(chosen)
        intended = [
            [own._replace(text=edited_text(own.text, _aimed_at(own, wanted.get(case, ())))) for own in values]
            for case, values in enumerate(self._values)
        ]
        if chosen and self._read_draft(texts) != intended:
            problem = "cannot be edited without changing something else. Edit it yourself."
            return self._file.texts, problems | dict.fromkeys(wanted, problem)
        return texts, problems

    def _occurrences(self, words: str) -> Iterator[_Occurrence]:
        def written(mark: str) -> str:
            escape = re.escape(json.dumps(mark)[1:-1])
            return _ESCAPED.get(mark) or (re.escape(mark) if mark.isascii() else f"(?:{mark}|(?i:{escape}))")

        # The number 4.5 may be written as 4.50.
        zeros = "0*" if re.fullmatch(r"\d+\.\d+", words) else ""
        pattern = re.compile(whole_words("".join(map(written, " ".join(words.split()))) + zeros, words))
        for index, text in enumerate(self._file.texts):
            yield from (_Occurrence(index, *found.span(), words) for found in pattern.finditer(text))

    def _find(self, occurrences: list[_Occurrence]) -> dict[_Occurrence, list[_Slot]]:
        """The values that each occurrence is part of."""
        if not occurrences or self._drafts >= MAX_DRAFTS:
            return {}
        self._drafts += 1
        # A number must stay one, and digits after a word could join the next item of a list.
        markers = {
            own._replace(start=own.end): f"707{number:06}707" if own.words[-1].isdigit() else f"zq{number}qz"
            for number, own in enumerate(occurrences)
        }
        if (marked := self._read_draft(self._replaced(markers))) is None:
            half = len(occurrences) // 2
            return self._find(occurrences[:half]) | self._find(occurrences[half:]) if half else {}
        found = defaultdict(list)
        for case, values in enumerate(marked):
            for position, value in enumerate(values):
                for marker in _MARKER.finditer(value.text) if value != self._values[case][position] else ():
                    found[occurrences[int(marker[1] or marker[2])]].append((case, position))
        return found

    def _new_text(self, own: _Occurrence, slots: list[_Slot], wanted: Mapping[int, Sequence[Edit]]) -> str:
        """What to write in its place. Nothing unless all the values that it is part of get the same edit."""
        news = {
            next((edit.new for edit in edits if edit.old == own.words), "")
            for edits in (_aimed_at(self._values[case][at], wanted.get(case, ())) for case, at in slots)
        }
        new = news.pop() if len(news) == 1 else ""
        # A spreadsheet would run a formula from the bot.
        if not new or _FORMULA.match(new):
            return ""
        escaped = json.dumps(new, ensure_ascii="\\u" in self._file.texts[own.part][own.start : own.end])
        if escaped[1:-1] == new and not _SYNTAX.search(new.lstrip("€$£")):
            return new
        doubled = new.replace('"', '""')
        spellings = escaped[1:-1], new, doubled, new.replace("'", "''"), escaped, f'"{doubled}"'
        for text in dict.fromkeys((*spellings, re.sub("[|;,]", r"\\\g<0>", new))):
            values = self._read_draft(self._replaced({own: text}))
            if values and all(self._is_edited(values, slot, own.words, new) for slot in slots):
                return text
        return ""

    def _is_edited(self, values: list[list[Value]], slot: _Slot, old: str, new: str) -> bool:
        """Whether the value differs only by the new words."""
        before, now = (own[slot[0]][slot[1]].text for own in (self._values, values))
        return now != before and now.replace(new, old) == before.replace(new, old)

    def _problem(
        self,
        case: int,
        edits: Sequence[Edit],
        done: set[tuple[int, int, str]],
        found: Mapping[_Occurrence, list[_Slot]],
    ) -> str:
        for edit in edits:
            aimed = [at for at, value in enumerate(self._values[case]) if _aimed_at(value, [edit])]
            if aimed and all((case, at, edit.old) in done for at in aimed):
                continue
            places = [slots for own, slots in found.items() if own.words == edit.old]
            shared = [slot for slots in places if any((case, at) in slots for at in aimed) for slot in slots]
            if not shared:
                return f"gets “{edit.text}” from elsewhere, such as the spec. Edit it there."
            if other := next((self._cases[own].id for own, _ in shared if own != case), None):
                remedy = "Accept them all, or edit it yourself."
                return f"shares “{edit.text}” with other cases, such as {other}. {remedy}"
            return f"cannot take “{edit.new}” without changing something else. Edit it yourself."
        return ""

    def _replaced(self, changes: Mapping[_Occurrence, str]) -> list[str]:
        texts, ends = [*self._file.texts], defaultdict[int, int](int)
        pieces: dict[int, list[str]] = defaultdict(list)
        for own in sorted(changes):
            pieces[own.part] += [texts[own.part][ends[own.part] : own.start], changes[own]]
            ends[own.part] = own.end
        for index, own_pieces in pieces.items():
            texts[index] = "".join(own_pieces) + texts[index][ends[index] :]
        return texts

    def _read_draft(self, texts: list[str]) -> list[list[Value]] | None:
        """None if it is invalid, or has other cases or values than the file."""
        path = self._file.path
        # Beside the file, because a feature's steps are found by its folder.
        draft = path.with_name(f".{path.stem}.draft{path.suffix}")
        try:
            draft.write_bytes(self._file.with_texts(texts))
            values = [*map(values_of, self._read(draft))]
        except (InputError, ValueError):
            return None
        except OSError as error:
            problem = (
                f"cannot be written ({error.strerror}), so it is unchanged. Check the folder and the disk."
            )
            raise InputError.at(Place(display_path(path)), problem) from None
        finally:
            draft.unlink(missing_ok=True)
        return values if [*map(len, values)] == [*map(len, self._values)] else None


def _narrowed(edit: Edit) -> Edit:
    """For "30 days", only the "30". It may stand by itself, in the Examples of an outline."""
    narrow = edit.model_copy(update=only_change(edit.old, edit.new)._asdict())
    return narrow if narrow.applied(edit.text) == edit.applied(edit.text) else edit


def _aimed_at(value: Value, edits: Sequence[Edit]) -> list[Edit]:
    """The edits come from a downloaded file, so it is made sure again that none touches a prohibition."""
    may_change = value.check and not is_prohibition(value.check)
    return [edit for edit in edits if may_change and (edit.turn, edit.check, edit.text) == value]
