#!/bin/sh
# Compiles and runs generated code that `cargo test` has no tools for: C# suites, which must pass a
# correct system and fail each bug, and the adapter skeletons. Also type-checks the Python around testing.
#
# Needs a .NET SDK, mypy, ruff and pytest. Usage: MVM=target/debug/mvm tests/generated/check.sh
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
shop=$root/tests/suite/testing/fixtures/shop
support=$root/runtime/src/generate/support
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

build() {
    cp "$here"/*.cs "$here/Suite.csproj" "$1"
    dotnet build "$1" --verbosity quiet --disable-build-servers --source "$work" --output "$1/bin"
}

echo "C# suites, for MSTest and for the Protocol Test Framework"
"$MVM" generate "$shop" --out "$work/suites"
variant() {
    name=$1
    shift
    "$MVM" generate "$shop" --out "$work/suites" --switch GeneratedTestClass="$name" --switch GeneratedTestFile="$name" "$@"
}
variant Ptf --switch TestClassBase=ptf
variant Dynamic --switch GenerateDynamicTest=true
variant DynamicPtf --switch GenerateDynamicTest=true --switch TestClassBase=ptf
variant Static --switch GenerateStaticTestMethods=true --switch TestMethodReturnType=string \
    --switch 'TestPassedReturnValue=""passed""' --switch 'TestFailedReturnValue=""not as expected""'
cp "$shop/Shop.cs" "$shop/Types.cs" "$support/ModelingCollections.cs" "$work/suites"

# The skeletons of abstract actions compile together with their suite.
"$MVM" generate "$root/examples/cache" --out "$work/suites" --adapter
"$MVM" init "$work/mailbox" > "$work/log"
"$MVM" generate "$work/mailbox" --out "$work/suites" --adapter
variant Cut --switch PathDepthBound=3
variant CutStatic --switch PathDepthBound=3 --switch GenerateStaticTestMethods=true \
    --switch TestMethodReturnType=string --switch 'TestFailedReturnValue=""failed""'
build "$work/suites"
for class in Shop.Tests.Cut Shop.Tests.CutStatic; do
    dotnet "$work/suites/bin/Suite.dll" $class > "$work/log" && code=0 || code=$?
    if [ $code != 3 ]; then
        cat "$work/log"
        echo "$class is not inconclusive where a bound cut it"
        exit 1
    fi
done
for class in Shop.Tests.Visits Shop.Tests.Ptf Shop.Tests.Dynamic Shop.Tests.DynamicPtf Shop.Tests.Static; do
    dotnet "$work/suites/bin/Suite.dll" $class
    for bug in price refuses ticket lost doubled; do
        if SHOP_BUG=$bug dotnet "$work/suites/bin/Suite.dll" $class > "$work/log" || ! grep -q expected "$work/log"; then
            cat "$work/log"
            echo "$class does not catch the bug '$bug'"
            exit 1
        fi
    done
done
if ! dotnet "$work/suites/bin/Suite.dll" Shop.Tests.Dynamic --log | grep -q 'covered \([0-9]*\) of \1 steps'; then
    echo "the dynamic test does not cover all that the system chooses"
    exit 1
fi

echo "The C# skeleton of existing types"
"$MVM" generate "$shop" --out "$work/skeleton" --adapter
cp "$shop/Types.cs" "$work/skeleton"
build "$work/skeleton"

echo "Python"
"$MVM" generate "$shop" --out "$work/python" --lang python --adapter
for file in "$work"/python/test_*.py "$work/python/conftest.py" "$root/runtime/src/cli/starter/adapter.py" \
    "$root"/examples/*/adapter.py "$shop/adapter.py" "$shop"/../*.py; do
    MYPYPATH=$support mypy --strict --cache-dir "$work/mypy" --no-error-summary "$file"
done
ruff check --quiet --no-cache "$work/python"
