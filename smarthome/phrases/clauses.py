"""Cuts a sentence into clauses, each with one thing to do, and shares out what a list says only once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined
from smarthome.phrases.words import CONTENT, NOUNS, PLACES, TARGET, THINGS, TIME, VALUES, has


@dataclass
class Clause:
    words: list[Sense] = field(default_factory=list)
    joiner: str = ""  # what came before it: "and", "pause" or nothing
    exceptions: list[list[Sense]] = field(default_factory=list)
    nearby: list[Sense] = field(default_factory=list)  # a place that another item of its list names

    def has(self, slots: Iterable[str]) -> bool:
        return has(self.words, slots)

    def only(self, slots: Iterable[str]) -> list[Sense]:
        wanted = frozenset(slots)
        return [part for word in self.words if (part := {k: v for k, v in word.items() if k in wanted})]

    @property
    def acts(self) -> bool:
        """It says what to do. A noun such as "heating" has a value in it, and yet does not."""
        brews = self.has(("brew",)) and any(word.get("kind") == "coffee" for word in self.words)
        return brews or any(has([w], ("do", "draw")) or (has([w], VALUES) and "kind" not in w) for w in self.words)

    @property
    def opens_with_time(self) -> bool:
        return next((has([word], TIME) for word in self.words if has([word], CONTENT | {"verb"})), False)

    @property
    def leads_with_verb(self) -> bool:
        return next(("verb" in word for word in self.words if "verb" in word or has([word], NOUNS)), False)


def clauses_of(words: Sequence[Sense], verb_last: bool) -> list[Clause]:
    rest, exceptions = _without_exceptions(words, verb_last)
    clauses = _merged(_split(rest, verb_last))
    for clause in clauses:
        if clause.has(("except",)):
            clause.exceptions = exceptions
    if not clauses:
        raise Declined
    return _shared(_without_remarks(clauses), verb_last)


def items_of(words: Sequence[Sense], verb_last: bool) -> list[list[Sense]]:
    """The things that a question lists."""
    nouns = Clause(list(words)).only(TARGET | {"join"})
    items = [item for item in _split(nouns, verb_last) if item.has(NOUNS)]
    kind = next((item.only(("kind", "kind_too")) for item in reversed(items) if item.has(THINGS)), [])
    return [item.words if item.has(THINGS) else item.words + kind for item in items] or [nouns]


def _without_exceptions(words: Sequence[Sense], verb_last: bool) -> tuple[list[Sense], list[list[Sense]]]:
    """Takes out the list beside "except", and leaves that word to mark its clause."""
    marks = [index for index, word in enumerate(words) if "except" in word]
    if not marks:
        return list(words), []
    side = range(marks[0] - 1, -1, -1) if verb_last else range(marks[0] + 1, len(words))
    taken: list[int] = []
    for index in side:
        word = words[index]
        belongs = has([word], TARGET | {"link", "join"}) and "do" not in word and "number" not in word
        if not belongs or word.get("link") == "topic" or (verb_last and word.get("join") == "pause"):
            break
        taken.append(index)
    while taken and not has([words[taken[-1]]], NOUNS):
        taken.pop()
    if not taken or len(marks) > 1:
        raise Declined
    items = _split([words[index] for index in sorted(taken)], verb_last)
    return [word for index, word in enumerate(words) if index not in taken], [item.words for item in items]


def _split(words: Sequence[Sense], verb_last: bool) -> list[Clause]:
    clauses = [Clause()]
    for word in words:
        current = clauses[-1]
        if has([word], ("join", "aside")):
            joiner = word.get("join", "pause")
            if current.words:
                clauses.append(Clause(joiner=joiner))
            elif joiner == "and":
                current.joiner = joiner
        elif _starts_anew(current, word, verb_last):
            clauses.append(Clause([word]))
        else:
            current.words.append(word)
    return [clause for clause in clauses if clause.words]


def _starts_anew(current: Clause, word: Sense, verb_last: bool) -> bool:
    """Speech comes with no commas, so verbs mark the boundaries too."""
    if verb_last:
        return current.has(("verb",)) and has([word], CONTENT | {"remark"})
    if "remark" in word:
        return current.acts
    if "verb" not in word and "get" not in word:
        return False
    return current.has(("remark",)) or (current.acts and current.has(NOUNS | {"it"}))


def _merged(clauses: list[Clause]) -> list[Clause]:
    """Joins up again what a comma or a "please" cut in two."""
    result: list[Clause] = []
    for clause in clauses:
        if result and _complete_each_other(result[-1], clause):
            result[-1].words += clause.words
        else:
            result.append(clause)
    return result


def _complete_each_other(first: Clause, second: Clause) -> bool:
    if not all(each.has((CONTENT - TIME) | {"remark"}) for each in (first, second)):
        return True
    if first.has(("remark",)) or second.has(("remark",)) or (first.acts and second.acts):
        return False
    if second.joiner != "and" and second.has(("mode", "usual")) and not first.acts:
        return True
    for one, other in ((first, second), (second, first)):
        if one.acts and not one.has(NOUNS | {"it"}):
            return True
        is_place = one.has(PLACES) and not one.has(THINGS) and not one.acts
        if is_place and second.joiner != "and" and not other.has(PLACES):
            return True
    return False


def _without_remarks(clauses: list[Clause]) -> list[Clause]:
    """Alone, "it's too dark" is a request. Beside a request, it only says what that is about."""
    remarks = [clause for clause in clauses if clause.has(("remark",))]
    requests = [clause for clause in clauses if not clause.has(("remark",))]
    if any(remark.acts or remark.has(TIME | {"except"}) for remark in remarks):
        raise Declined
    if not requests:
        return [Clause([_as_request(word) for word in remark.words]) for remark in remarks]
    for remark in remarks:
        request = requests[0]
        if not request.has(PLACES | {"name"}):
            request.words += remark.only(PLACES)
        if not request.has(THINGS | {"of", "about"}):
            request.words += remark.only(THINGS | {"of", "about", "plural"})
    return requests


def _as_request(word: Sense) -> Sense:
    return {**word, "do": word["wish"], "verb": ""} if "wish" in word else word


def _shared(clauses: list[Clause], verb_last: bool) -> list[Clause]:
    """In "turn off the kitchen, hall and porch lights", each room gets the verb and the noun."""
    lists: dict[int, list[Clause]] = {}
    for index, clause in enumerate(clauses):
        lists.setdefault(index if clause.acts else _head_of(clauses, index, verb_last), []).append(clause)
    for head, items in lists.items():
        order = [part for word in clauses[head].words if (part := {k: v for k, v in word.items() if k not in TARGET})]
        kinds = [item.only(("kind", "kind_too", "plural")) for item in items if item.has(("kind", "kind_too"))]
        places = [item.only(PLACES) for item in items if item.has(PLACES)]
        exceptions = [each for item in items for each in item.exceptions]
        for item in items:
            if item is not clauses[head]:
                item.words += order
            if kinds and not item.has(THINGS):
                item.words += kinds[-1]
            item.nearby, item.exceptions = places[-1] if places else [], exceptions
    return clauses


def _head_of(clauses: list[Clause], index: int, verb_last: bool) -> int:
    """The clause that says what to do with this item of a list."""
    before = next((each for each in range(index - 1, -1, -1) if clauses[each].acts), None)
    after = next((each for each in range(index + 1, len(clauses)) if clauses[each].acts), None)
    if clauses[index].has(("usual", "get")) or (before is None and after is None):
        return index
    has_verb = clauses[index].has(("verb",))
    if verb_last:
        head = None if has_verb else after
    elif before is not None and not has_verb and (after is None or clauses[before].leads_with_verb):
        head = before
    else:
        head = None if after is None or clauses[after].leads_with_verb else after
    return index if head is None else head
