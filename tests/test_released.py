"""Everything that a release offered is still offered. Its stored samples have their own tests."""

import gc
import json

import pytest

from tests.support import ROOT
from tests.surface import surface

RECORDS = sorted((ROOT / "tests" / "formats" / "surface").glob("*.json"))


@pytest.fixture(scope="module")
def today():
    thresholds = gc.get_threshold()
    yield surface()
    # The commands set up the collector for a process of their own.
    gc.unfreeze()
    gc.set_threshold(*thresholds)


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_nothing_released_is_gone(today, record):
    released = json.loads(record.read_text("utf-8"))
    gone = {key: set(items) - set(today.get(key, ())) for key, items in released.items()}
    lost = [(key, item) for key, items in gone.items() for item in items]
    assert [(key, item) for key, item in lost if not item.endswith(" required")] == []
    assert released.keys() <= today.keys()


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_nothing_new_is_required(today, record):
    for key, items in json.loads(record.read_text("utf-8")).items():
        added = set(today[key]) - set(items)
        if key.startswith("referee "):
            assert [item for item in added if item.endswith((" ", " required"))] == []
        elif key.endswith("()") or key in ("check", "solve", "verify", "crosscheck"):
            assert [item for item in added if "=" not in item] == []
