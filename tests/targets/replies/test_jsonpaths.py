"""A path of plain keys and positions, which we follow without the library."""

import jsonpath_rfc9535
import pytest

from evaluator.targets.replies.jsonpaths import last_values, validate_path

DOCUMENTS = [None, "text", [], [[1], {"a": 2}], {"0": 1}, {"a": None}, {"a": "xy"}, {"a": [{"b_2": 0}, 3]}]


@pytest.mark.parametrize("path", ["$", "$.a", "$[0]", "$[1].a", "$.a[0]", "$.a[0].b_2", "$.a[10]", "$.a.b_2"])
def test_a_plain_path_finds_what_the_library_finds(path):
    for document in DOCUMENTS:
        assert last_values(path, [document]) == jsonpath_rfc9535.find(path, document).values()


@pytest.mark.parametrize("path", ["$.0", "$[01]", "$.a.", "a"])
def test_one_that_only_looks_plain_is_refused(path):
    with pytest.raises(ValueError, match="is not a JSONPath"):
        validate_path(path)
