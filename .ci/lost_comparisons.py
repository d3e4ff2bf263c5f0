"""Fails if an optimised build has lost a comparison.

Where an inlined function uses the result of `x == CONSTANT` and also returns it to a caller that
branches on it, Rust 1.95's MIR pass SimplifyComparisonIntegral deletes the comparison, and the other
use reads garbage. That shows in the MIR as a bool which is read and never written. It appears to be
the miscompile reported as rust-lang/rust#158206.

The arguments are files from `rustc --emit=mir`. To cure a finding, branch on the result in place.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def damaged_functions(mir: str) -> Iterator[str]:
    for function in re.split(r"\n(?=fn )", mir):
        bools = set(re.findall(r"let (?:mut )?(_\d+): bool;", function))
        code = function[function.find("bb0: {") :]
        read = set(re.findall(r"(?:copy |move |&)(_\d+)\b", code))
        assigned = re.findall(r"^\s*(_\d+) = ", code, re.MULTILINE)
        borrowed = re.findall(r"&(?:raw )?mut (_\d+)\b", code)
        if (bools & read).difference(assigned, borrowed):
            yield function.partition("\n")[0]


def main(paths: list[str]) -> int:
    found = [name for path in paths for name in damaged_functions(Path(path).read_text())]
    for name in found:
        print("a comparison is lost in", name)
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
