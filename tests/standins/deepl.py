"""A DeepL that translates from a phrase book, and leaves ignored tags alone as the real one does."""

from xml.etree import ElementTree

from tests.standins.server import StandIn, json_response


class DeepLServer(StandIn):
    KEY = "deepl-stand-in-key"

    def __init__(self, phrases=None):
        self.phrases = dict(phrases or {})  # each is replaced wherever it occurs
        self.failure = None  # a status code, HANG, DROP or a Response, in place of every answer
        self.used, self.limit = 0, 500_000
        super().__init__()

    def environment(self):
        return {"DEEPL_API_KEY": self.KEY, "DEEPL_SERVER_URL": self.url}

    def answer(self, request):
        if request.headers["Authorization"] != f"DeepL-Auth-Key {self.KEY}":
            return json_response({"message": "Forbidden"}, 403)
        if self.failure:
            return json_response({}, self.failure) if isinstance(self.failure, int) else self.failure
        if request.path == "/v2/usage":
            return json_response({"character_count": self.used, "character_limit": self.limit})
        try:
            texts = [self._document(text, request.json.get("ignore_tags", ())) for text in request.json["text"]]
        except ElementTree.ParseError:
            return json_response({"message": "Tag handling parsing failed"}, 400)
        details = {"detected_source_language": "JA", "billed_characters": 1}
        return json_response({"translations": [{"text": text, **details} for text in texts]})

    def _document(self, xml, ignored):
        root = ElementTree.fromstring(f"<r>{xml}</r>")
        for element in root.iter():
            element.tail = self._translated(element.tail)
            if element.tag not in ignored:
                element.text = self._translated(element.text)
        return ElementTree.tostring(root, "unicode", short_empty_elements=False)[len("<r>") : -len("</r>")]

    def _translated(self, text):
        for phrase, english in self.phrases.items():
            text = text and text.replace(phrase, english)
        return text
