#!/usr/bin/env python3
"""Search generated model programs on real .NET, and print one line for each.

`tests/src/fuzz/oracle.rs` runs this, and gives it the programs as JSON on standard input. Needs a
.NET 10 SDK, as `dotnet` or in $DOTNET.
"""

import json
import sys
from pathlib import Path

from regenerate import run_program

SEARCHER = Path(__file__).resolve().parent / "machines"
USINGS = "using System; using System.Collections.Generic; using System.Linq; using Microsoft.Modeling;\n"


def main() -> None:
    sources = {path.stem: path.read_text(encoding="utf-8") for path in SEARCHER.glob("*.cs")}
    classes, calls = [USINGS], []
    for number, program in enumerate(json.load(sys.stdin)):
        # The searcher starts afresh by making an instance, since statics cannot be reset.
        members = program["members"].replace("static ", "")
        classes.append(f"class Model{number} {{\n{members}\n}}\n")
        search = f"new Search(typeof(Model{number}), {json.dumps(program['sees_order'])}).Run()"
        calls.append(f"System.Console.WriteLine({json.dumps(program['heading'])} + {search});\n")
    print(*run_program(sources | {"Models": "".join(classes)}, calls), sep="\n")


if __name__ == "__main__":
    main()
