import re
from pathlib import Path

from adapters.llm import providers, vendors
from tests.adapters.talk import answer, calls_of
from tests.standins.model import call

PAGE = Path(__file__).parents[3] / "docs" / "adding-a-provider.md"


async def test_the_documented_example_is_a_working_provider(model, monkeypatch):
    adapter_class, entry = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    module = dict(vars(vendors))
    exec(adapter_class, module)
    monkeypatch.setattr(vendors, "Acme", module["Acme"], raising=False)
    provider = eval(entry, dict(vars(providers)))

    model.script([call("get_status")])
    assert calls_of(await answer(provider.connect(model.connection()))) == [("get_status", {})]
    assert "max_tokens" in model.asked[0].json
    assert provider.variables["api_key"] == "ACME_API_KEY"
