import json
import subprocess

import jsonschema
import pytest

from harness import BUILD, ROOT, SCHEMA, load_result


@pytest.mark.parametrize("name, arguments", [("schema.json", []), ("machine-schema.json", ["machine"])])
def test_the_schema_is_that_of_the_model(name, arguments):
    printed = subprocess.check_output([BUILD / "tests/tools/print_schema", *arguments], text=True)
    assert printed == (ROOT / "results" / name).read_text(), "run: cmake --build build --target schema"
    jsonschema.Draft7Validator.check_schema(json.loads(printed))


@pytest.mark.parametrize("entry", [
    {"name": "x", "status": "skipped"},
    {"name": "x", "status": "failed", "reason": "lost", "headline": {"value": 1}},
    {"name": "x", "status": "measured"},
    {"name": "x", "status": "measured", "headline": {"value": "1"}},
])
def test_the_schema_refuses_a_status_at_odds_with_the_value(entry):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"schema_version": 1, "benchmarks": [entry]}, SCHEMA)


def test_every_result_in_the_repository_fits_the_schema():
    files = list((ROOT / "results").glob("*/**/*.json"))
    assert files
    for file in files:
        assert load_result(file)["benchmarks"]
