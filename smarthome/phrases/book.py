"""The phrasebook of one home. A sentence counts only if every word is known and it can mean just one thing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from devctl.devices import Json
from devctl.functions import Functions
from devctl.targets import Home
from smarthome.phrases import errands, suggestions
from smarthome.phrases.asking import ask_device, ask_time, with_answer
from smarthome.phrases.clauses import clauses_of
from smarthome.phrases.commands import Commands
from smarthome.phrases.directory import Directory
from smarthome.phrases.language import Language, languages, languages_in, nouns
from smarthome.phrases.lexicon import Sense, pieces_of, segment
from smarthome.phrases.numbers import with_quantities
from smarthome.phrases.questions import is_question, question_of
from smarthome.phrases.results import Context, Declined, Request, Understood
from smarthome.phrases.targets import Scene, WhichDevice
from smarthome.phrases.times import WhichTime, timing_of, with_clock_times
from smarthome.phrases.words import Tags, check_grammar, readings

T = TypeVar("T")
LONGEST = 300  # characters; nobody says more than this to a light switch


class Phrasebook:
    def __init__(self, home: Home, functions: Functions, routines: Sequence[str] = ()) -> None:
        self._directory = Directory(home, routines)
        self._functions = functions

    def understand(self, text: str, context: Context) -> Understood | None:
        """The calls that a sentence asks for, or our question about it. None means that it is for a model."""
        if len(text) > LONGEST:
            return None
        return self._understand({"text": text}, context) or self._complete(text, context)

    def suggest(self, text: str, language: str) -> list[str]:
        """Up to three sentences like `text` that work in this home."""
        return suggestions.nearest(
            text[:LONGEST], languages()[language], self._directory.home, self._functions, self._works
        )

    def examples(self, language: str) -> list[str]:
        """A few sentences that work in this home, wherever the speaker is."""
        return suggestions.varied(languages()[language], self._directory.home, self._functions, self._works)

    def _works(self, text: str) -> bool:
        understood = self.understand(text, Context())
        return understood is not None and bool(understood.calls)

    def _understand(self, request: Json, context: Context) -> Understood | None:
        """`request` is the text, with any answers that we have had about it."""
        for language in languages_in(request["text"]):
            if saving := errands.routine_to_save(request["text"], language):
                return Understood(language.code, (saving,))
            interpret = partial(self._meaning, language=language, request=request, context=context)
            if meanings := _distinct(self._readings(request["text"], language), interpret):
                return _only(meanings)
        return None

    def _complete(self, text: str, context: Context) -> Understood | None:
        if not context.pending:
            return None
        scene = self._scene(context, {})
        answers = (words for language in languages().values() for words in self._readings(text, language))
        requests = _distinct(answers, lambda words: with_answer(context.pending or {}, words, scene))
        return self._understand(requests[0], context) if len(requests) == 1 else None

    def _readings(self, text: str, language: Language) -> Iterator[list[Sense]]:
        phrases = segment(pieces_of(text), [nouns(), language.lexicon, self._directory.lexicon(language)])
        for words in readings(phrases, language.verb_last) if phrases else ():
            with suppress(Declined):
                reading = with_quantities(words, language.verb_last)
                check_grammar(reading, language.verb_last)
                yield reading

    def _scene(self, context: Context, request: Json) -> Scene:
        directory = self._directory
        here = directory.in_room(context.room) if context.room else None
        last = directory.everything.intersection(context.last_devices)
        return Scene(directory, here, last, frozenset(request.get("devices", ())))

    def _meaning(self, words: list[Sense], language: Language, request: Json, context: Context) -> Understood:
        scene, tags = self._scene(context, request), Tags(words)
        if is_question(tags) and not errands.is_errand(tags):
            question, ids = question_of(words, language.verb_last, scene)
            devices = [device.id for device in self._directory.in_order(ids)]
            return Understood(language.code, (Request("get_status", {"devices": devices}),), question)
        # 「消す？」 offers and 「消すね」 announces. Neither asks for anything.
        announces = language.is_announcement(request["text"]) and not tags.any("remark", "routine_name", "scene")
        if ("query" in tags or announces) and not tags.any("polite", "special"):
            raise Declined
        words, timing = with_clock_times(words), partial(timing_of, now=context.now, chosen=request.get("times", ()))
        try:
            if errands.is_errand(tags):
                return Understood(language.code, (errands.errand_of(words, scene, timing(words)),))
            clauses = clauses_of(words, language.verb_last)
            return Understood(language.code, Commands(self._functions, timing).calls(clauses, scene))
        except WhichDevice as doubt:
            return ask_device(request, language, self._directory.in_order(doubt.candidates), doubt.by_room)
        except WhichTime as doubt:
            return ask_time(request, language, doubt.times)


def _distinct(readings: Iterator[list[Sense]], interpret: Callable[[list[Sense]], T]) -> list[T]:
    meanings = []
    for words in readings:
        with suppress(Declined):
            if (meaning := interpret(words)) not in meanings:
                meanings.append(meaning)
    return meanings


def _only(meanings: list[Understood]) -> Understood | None:
    """A routine's name is the household's own word, so it wins. Any other two meanings are one too many."""
    routines = [each for each in meanings if each.calls and each.calls[0].function == "run_routine"]
    candidates = routines or meanings
    return candidates[0] if len(candidates) == 1 else None
