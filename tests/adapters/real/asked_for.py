import os

import pytest


def only_with(*variables):
    """Marks for a module that runs only when these variables name a model."""
    missing = [name for name in variables if not os.environ.get(name)]
    return [pytest.mark.real_model, pytest.mark.skipif(bool(missing), reason=f"set {' and '.join(missing)}")]
