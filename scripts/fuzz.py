"""Fuzzes one parser: python scripts/fuzz.py listfile|genex|presets -max_total_time=600

Needs atheris. Further arguments go to libFuzzer, which saves any failing input.
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["codemods"]):
    from codemods import ParseError, cst, parse_module
    from codemods.cst.nodes import decode
    from codemods.language import genex
    from codemods.rules.names.other_files.presets import cache_variables

# The parsers match with regular expressions, in which a fuzzer sees no progress. So a byte stands
# for a piece of syntax, where it does not stand for itself.
PIECES = {
    "listfile": "f(|)\n|if(a)\n|else()\n|endif()\n|[[|]]|[=[|]=]|#[[|"
    '\r\n|$(|"|\\|(|)| |#|\n|\ufeff',
    "genex": "$<|$<A:|>|:|,|;|\\|${|$ENV{|}|@a@|\0",
    "presets": '{"configurePresets":[|{"cacheVariables":{|"A":1|"B":|'
    '{|}|[|]|,|"|\\|//|/*|*/|\n|}}]}',
}


def listfile(text):
    try:
        module = parse_module(text)
    except ParseError:
        return
    assert module.code == text
    for node in cst.walk(module):
        if isinstance(node, cst.Command):
            assert node.with_changes().code == node.code
        if isinstance(node, cst.Command | cst.Argument | cst.Comment):
            assert text.startswith(node.text, node.offset)


def expression(text):
    try:
        parts = genex.parse(text).parts
    except genex.TooDeepError:
        return
    assert genex.spell(parts) == text


def presets(text):
    keys = cache_variables(text)
    assert all(text.startswith(key.name, key.offset) for key in keys)
    try:
        (preset,) = json.loads(text)["configurePresets"]
        expected = set(preset["cacheVariables"].keys())
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return
    assert expected <= {json.loads(f'"{key.name}"') for key in keys}


def main(name, *arguments):
    check = {"listfile": listfile, "genex": expression, "presets": presets}[name]
    pieces = [piece.encode() for piece in PIECES[name].split("|")] * 10
    table = [bytes([byte]) for byte in range(256)]
    table[128:250] = pieces[:122] + table[128 + len(pieces) : 250]

    def run(data):
        check(decode(b"".join(table[byte] for byte in data)))

    atheris.Setup([name, "-timeout=5", *arguments], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
