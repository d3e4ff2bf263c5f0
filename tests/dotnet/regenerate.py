#!/usr/bin/env python3
"""Run every case of the differential suite on real .NET and store what it returns.

A case is a `public static string Name()` of the class that a `.cs` file here is named after. Its
result goes to the `.expected` file beside it. Needs a .NET 10 SDK, as `dotnet` or in $DOTNET.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = Path(__file__).resolve().parent / "cases"
CASE = re.compile(r"^    public static string (\w+)\(\)", re.MULTILINE)

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UseAppHost>false</UseAppHost>
    <WarningLevel>0</WarningLevel>
  </PropertyGroup>
</Project>
"""

MAIN = """using System.Globalization;
CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
System.Console.OutputEncoding = new System.Text.UTF8Encoding();
"""


def run_program(sources: dict[str, str], calls: list[str]) -> list[str]:
    """Build all files as one program that makes the calls, and give the lines that it prints."""
    dotnet = os.environ.get("DOTNET", "dotnet")
    quiet = {**os.environ, "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "TZ": "UTC"}
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{name}.cs": text for name, text in sources.items()}
        files |= {"cases.csproj": PROJECT, "Main.cs": MAIN + "".join(calls)}
        for name, text in files.items():
            (Path(folder) / name).write_text(text, encoding="utf-8")
        build = ["build", "-o", "out", "--source", ".", "--disable-build-servers"]
        for command in build, ["out/cases.dll"]:
            done = subprocess.run(
                [dotnet, *command],
                cwd=folder,
                env=quiet,
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            if done.returncode:
                sys.exit(done.stderr or done.stdout)
    return done.stdout.splitlines()


def run_on_dotnet(sources: dict[str, str]) -> list[str]:
    """Run every case. Each line is `Class.Case = result`."""
    calls = [
        f'System.Console.WriteLine("{name}.{case} = " + {name}.{case}());\n'
        for name, text in sources.items()
        if name != "Check"
        for case in CASE.findall(text)
    ]
    return run_program(sources, calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check: bool = parser.parse_args().check
    sources = {path.stem: path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.cs"))}
    expected: dict[str, str] = {}
    for line in run_on_dotnet(sources):
        name, result = line.split(".", 1)
        expected[name] = expected.get(name, "") + result + "\n"
    for name, text in expected.items():
        path = CASES / f"{name}.expected"
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is not what .NET gives")


if __name__ == "__main__":
    main()
