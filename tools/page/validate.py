"""Checks the JSON of `bitopt dump`, on standard input, against its schema and against the rules of
docs/dumps.md that a schema cannot state. Prints the name and the number of steps of each function."""

import json
import sys
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import-untyped,import-not-found,unused-ignore]

SCHEMA = Path(__file__).parents[2] / "docs" / "dump.schema.json"

Record = dict[str, Any]


def closed(schema: Any) -> Any:
    """The published schema lets later releases add members. This release must write none that it omits."""
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return {key: closed(value) for key, value in schema.items()} | closing


def require(holds: bool, what: str, record: Record) -> None:
    if not holds:
        sys.exit(f"{what}: {json.dumps(record)}")


def check_result(result: Record, defined: dict[str, Record]) -> None:
    for runs, link in (result["cell"], "of"), (result["causes"], "follows"):
        edges = [0] + [run["bits"][1] + 1 for run in runs]
        require(edges == [run["bits"][0] for run in runs] + [result["width"]], "runs do not tile", result)
        for run in (run for run in runs if link in run):
            (low, high), source = run[link]["bits"], defined.get(run[link]["register"])
            require(source is not None and high < source["width"], "no such source", result)
            require(high - low in (0, run["bits"][1] - run["bits"][0]), "lengths differ", result)


def check_function(function: Record) -> None:
    blocks: dict[int, Record] = {}
    instructions: dict[int, Record] = {}
    for changes in [function, *function["steps"]]:
        for rewrite in changes.get("rewrites", []):
            require(rewrite["made"] != ("obstacle" in rewrite), "made and declined", rewrite)
        blocks |= {block["number"]: block for block in changes["blocks"]}
        instructions |= {instruction["id"]: instruction for instruction in changes["instructions"]}
        present = [instructions[number] for block in blocks.values() for number in block["instructions"]]
        defined = {result["register"]: result for each in present for result in each["results"]}
        for block in blocks.values():
            require(all(edge["block"] in blocks for edge in block["successors"]), "no such block", block)
        for each in present:
            require(each.get("source", -1) < len(function["sources"]), "no such line", each)
        for result in defined.values():
            check_result(result, defined)


def main() -> None:
    document = json.load(sys.stdin)
    jsonschema.validate(document, closed(json.loads(SCHEMA.read_text())))
    for function in document["functions"]:
        check_function(function)
        print(json.dumps(function["name"]), len(function["steps"]))


if __name__ == "__main__":
    main()
