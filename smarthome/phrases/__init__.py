"""Everyday sentences become calls, with no model. docs/adding-a-language.md explains how."""

from smarthome.phrases.book import Phrasebook
from smarthome.phrases.language import is_no, is_plural, is_yes, language_of
from smarthome.phrases.results import Context, Question, Request, Understood

__all__ = ["Context", "Phrasebook", "Question", "Request", "Understood", "is_no", "is_plural", "is_yes", "language_of"]
