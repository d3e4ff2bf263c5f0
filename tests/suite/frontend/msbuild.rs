//! Project files give the sources and symbols that MSBuild gives, or say what is in doubt.

use mvm::Model;
use mvm_tests::{Folder, ok};

use super::projects::{loaded, sdk_project};

fn properties(body: &str) -> String {
    format!("<PropertyGroup>{body}</PropertyGroup>")
}

fn define(symbol: &str, condition: &str) -> String {
    properties(&format!(
        r#"<DefineConstants Condition="{condition}">$(DefineConstants);{symbol}</DefineConstants>"#
    ))
}

fn plain_project(body: &str) -> String {
    format!("<Project>{body}</Project>")
}

/// A class whose constant `Text` lists those of the symbols that are defined.
fn probe(symbols: &str) -> String {
    let tests = symbols.split(' ').map(|symbol| format!("#if {symbol}\n+ \" {symbol}\"\n#endif\n"));
    format!("public class Probe {{ public const string Text = \"\"\n{}; }}", tests.collect::<String>())
}

/// Checks the symbols of `app/P.csproj`, where those after `!` must be absent. Gives the warnings.
#[track_caller]
fn warnings_with_symbols(project: &str, others: &[(&str, &str)], symbols: &str) -> String {
    let folder = Folder::with(others);
    folder.write("app/P.csproj", project);
    folder.write("app/Probe.cs", probe(&symbols.replace('!', "")));
    let model = ok(Model::open(folder.path().join("app/P.csproj")));
    let expected = Vec::from_iter(symbols.split(' ').filter(|symbol| !symbol.starts_with('!')));
    assert_eq!(ok(model.eval("Probe.Text")).trim(), expected.join(" "), "{project}");
    model.warnings().to_string()
}

#[track_caller]
fn assert_symbols(project: &str, others: &[(&str, &str)], symbols: &str) {
    assert_eq!(warnings_with_symbols(project, others, symbols), "");
}

#[test]
fn each_framework_has_its_symbols() {
    for (framework, symbols) in [
        ("net9.0", "NET NET9_0 NETCOREAPP NET5_0_OR_GREATER NETCOREAPP3_1_OR_GREATER !NET10_0_OR_GREATER"),
        ("netcoreapp2.1", "NETCOREAPP2_1 NETCOREAPP1_0_OR_GREATER !NETCOREAPP2_2_OR_GREATER !NET"),
        ("netstandard2.0", "NETSTANDARD NETSTANDARD2_0 NETSTANDARD1_6_OR_GREATER !NETSTANDARD2_1_OR_GREATER"),
        ("net472", "NETFRAMEWORK NET472 NET35_OR_GREATER NET471_OR_GREATER !NET48_OR_GREATER !NET"),
        ("net8.0-windows", "NET8_0 WINDOWS WINDOWS7_0_OR_GREATER !WINDOWS8_0_OR_GREATER DEBUG TRACE"),
    ] {
        let project = sdk_project(&properties(&format!("<TargetFramework>{framework}</TargetFramework>")));
        assert_symbols(&project, &[], symbols);
    }
}

#[test]
fn the_first_of_several_frameworks_holds_from_the_first_line() {
    let body = define("EARLY", "'$(TargetFramework)' == 'net48'")
        + &properties("<TargetFrameworks> net48 ;net8.0</TargetFrameworks>");
    assert_symbols(&sdk_project(&body), &[], "EARLY NET48 !NET8_0");
}

#[test]
fn a_referenced_project_takes_the_framework_nearest_to_the_main_one() {
    let library =
        sdk_project(&properties("<TargetFrameworks>net48;netstandard2.0;net6.0;net9.0</TargetFrameworks>"));
    for (own, expected) in [("net8.0", " NET6_0"), ("net472", " NETSTANDARD2_0"), ("net481", " NET48")] {
        let main = properties(&format!("<TargetFramework>{own}</TargetFramework>"))
            + r#"<ItemGroup><ProjectReference Include="../lib/L.csproj" /></ItemGroup>"#;
        let folder = Folder::with(&[
            ("app/P.csproj", &sdk_project(&main)),
            ("lib/L.csproj", &library),
            ("lib/Probe.cs", &probe("NET48 NETSTANDARD2_0 NET6_0 NET9_0")),
        ]);
        assert_eq!(ok(ok(Model::open(folder.path().join("app/P.csproj"))).eval("Probe.Text")), expected);
    }
}

#[test]
fn a_project_is_built_for_its_own_default_platform() {
    let body = properties(r#"<Platform Condition="'$(Platform)' == ''">x86</Platform>"#)
        + &define("NARROW", "'$(Configuration)|$(Platform)' == 'Debug|x86'")
        + &define("ANY", "'$(Platform)' == 'AnyCPU'");
    let listing = r#"<ItemGroup><Compile Include="Probe.cs" /></ItemGroup>"#;
    assert_symbols(&plain_project(&(body.clone() + listing)), &[], "NARROW !ANY");
    // The SDK has chosen before the project's first line.
    assert_symbols(&sdk_project(&body), &[], "!NARROW ANY");
}

#[test]
fn conditions_compare_and_call_functions() {
    for condition in [
        "'1.0' == '1' and 'on' == 'TRUE' and 2 &lt; 10 and 0x10 > 15 and '4.7.2' &lt;= '4.8.0'",
        "false and false or !(false)",
        "HasTrailingSlash('$(MSBuildThisFileDirectory)') and !Exists('')",
        "$(Word.StartsWith('ab')) and !$(Word.Contains(')')) and $(Word.Length) == 3",
        "'$(Word.Replace(`b`, `x`).Substring(1).ToUpper())' == 'XC' and '$(Word.Split(`b`)[1])' == 'c'",
        "$([MSBuild]::VersionGreaterThan('10.0', 'v9.1')) and $([MSBuild]::Add(1, 2)) == 3",
        "$([MSBuild]::IsTargetFrameworkCompatible('net8.0', 'netstandard2.1'))",
        "!$([MSBuild]::IsTargetFrameworkCompatible('net48', 'netstandard2.1'))",
        "'$([MSBuild]::GetTargetFrameworkIdentifier(net48))' == '.NETFramework'",
        "$([System.String]::IsNullOrEmpty('$(Unset)'))",
        "Exists('$([System.IO.Path]::Combine($(MSBuildProjectDirectory), `Prob%65.cs`))')",
        "true or $([System.DateTime]::Now.Year) > 2000",
    ] {
        let body = properties("<Word>abc</Word>")
            + &define("YES", condition)
            + &define("NO", &format!("!({condition})"));
        assert_symbols(&sdk_project(&body), &[], "YES !NO");
    }
}

#[test]
fn imports_follow_wildcards_escapes_and_files_above() {
    let above = r#"<Import Project="$([MSBuild]::GetPathOfFileAbove($(MSBuildThisFile), $(MSBuildThisFileDirectory)..))" />"#;
    let beside =
        r#"<Import Project="$([MSBuild]::GetDirectoryNameOfFileAbove(., root.txt))\my%20parts\*.props" />"#;
    let others = [
        ("root.txt", ""),
        ("Directory.Build.targets", &plain_project(&define("LAST", "$(DefineConstants.Contains('SECOND'))"))),
        ("app/Directory.Build.targets", &plain_project(above)),
        ("my parts/1.props", &plain_project(&properties("<Next>SECOND</Next>"))),
        ("my parts/2.props", &plain_project(&define("$(Next)", ""))),
        ("my parts/old/3.props", &plain_project(&define("DEEP", ""))),
    ];
    assert_symbols(&sdk_project(beside), &others, "SECOND LAST !DEEP");
}

#[test]
fn items_see_all_properties_and_earlier_items() {
    let body = r#"<ItemGroup Condition="'$(Late)' == 'yes'">
            <Part Include="$(Parts)\*.cs" Exclude="$(Parts)\Skip.cs" Wanted="true" />
            <Part Update="$(Parts)\Spare.cs"><Wanted>false</Wanted></Part>
            <Stem Include="Made" /><Stale Include="Stale*.*" />
            <Compile Include="@(Part->WithMetadataValue('Wanted', 'true'));@(Stem->'../%(Identity).g.cs')" />
            <Compile Remove="@(Stale)" Condition="@(Stale->Count()) == 2" /><None Remove="@(Stale)" />
        </ItemGroup>"#
        .to_owned()
        + &properties("<Late>yes</Late><Parts>$(MSBuildProjectDirectory)/../parts</Parts>");
    let folder = Folder::with(&[]);
    folder.write("50%25; off/app/P.csproj", sdk_project(&body));
    for name in [
        "app/Own.cs",
        "app/Stale.cs",
        "app/Stale.cord",
        "Made.g.cs",
        "parts/Used.cs",
        "parts/Skip.cs",
        "parts/Spare.cs",
    ] {
        folder.write(&format!("50%25; off/{name}"), "");
    }
    assert_eq!(loaded(&folder, "50%25; off/app/P.csproj"), ["Made.g.cs", "Own.cs", "Used.cs"]);
}

#[test]
fn default_items_leave_out_just_the_excluded_folders() {
    let excludes = properties(
        "<DefaultItemExcludes>$(DefaultItemExcludes);Drafts\\**;**/*.old.cs</DefaultItemExcludes>",
    );
    let folder = Folder::with(&[("P.csproj", &sdk_project(&excludes))]);
    for name in
        ["A.cs", "Depot/Bin/B.cs", "Depot/C.old.cs", "Drafts/D.cs", "Drafts/D.cord", "bin/E.cs", ".git/F.cs"]
    {
        folder.write(name, "");
    }
    assert_eq!(loaded(&folder, "P.csproj"), ["A.cs", "B.cs"]);
}

#[test]
fn overflow_is_checked_in_the_project_that_asks() {
    let main = properties("<CheckForOverflowUnderflow>True</CheckForOverflowUnderflow>")
        + r#"<ItemGroup><ProjectReference Include="../lib/L.csproj" /></ItemGroup>"#;
    let code = "record Pair(int A, int B);
        class Sums {
            static int most = int.MaxValue;
            public int Field = most * 2;
            public static byte Narrow() => (byte)most;
            public static int Lambda() => ((System.Func<int>)(() => most + 1))();
            public static int Wrapped() => unchecked(most + 1);
            public static bool Hashes() => new Pair(most, most).GetHashCode() == new Pair(most, most).GetHashCode();
        }";
    let folder = Folder::with(&[
        ("app/P.csproj", &sdk_project(&main)),
        ("app/Sums.cs", code),
        ("lib/L.csproj", &sdk_project("")),
        ("lib/Lax.cs", "public class Lax { public static int Next(int n) => n + 1; }"),
    ]);
    let model = ok(Model::open(folder.path().join("app/P.csproj")));
    for call in ["new Sums().Field", "Sums.Narrow()", "Sums.Lambda()"] {
        assert!(
            model.eval(call).is_err_and(|error| error.to_string().contains("OverflowException")),
            "{call}"
        );
    }
    assert_eq!(ok(model.eval("Sums.Hashes() && Sums.Wrapped() == Lax.Next(int.MaxValue)")), "True");
}

#[test]
fn what_cannot_be_evaluated_is_reported_if_sources_depend_on_it() {
    const UNKNOWN: &str = "$([System.Guid]::NewGuid())";
    let through_property = properties(&format!("<Id>{UNKNOWN}</Id>"));
    let item = |item: &str| format!("{through_property}<ItemGroup>{item}</ItemGroup>");
    let choice = format!(
        r#"<Choose><When Condition="{UNKNOWN}" /><Otherwise>{}</Otherwise></Choose>"#,
        define("X", "")
    );
    let others = [("app/more.props", &*plain_project(&define("X", "")))];
    for (body, expected) in [
        (through_property.clone() + &define("X", "'$(Id)' != ''"), UNKNOWN),
        (
            properties(
                r#"<On Condition="Odd(1)">true</On><CheckForOverflowUnderflow>$(On)</CheckForOverflowUnderflow>"#,
            ),
            "this condition",
        ),
        (item(r#"<List Include="$(Id)" /><Compile Remove="@(List)" />"#), UNKNOWN),
        (item(r#"<None Include="a.cord" Condition="'$(Id)' == 'a'" />"#), UNKNOWN),
        (choice, UNKNOWN),
        (r#"<Import Project="more.props" Condition="$(MSBuildVersion) > 16" />"#.into(), "MSBuildVersion"),
        (format!(r#"<Import Project="{UNKNOWN}.props" />"#), "an import depends on it"),
        (r#"<Import Project="absent.props" />"#.into(), "`absent.props` does not exist"),
        (
            r#"<Target Name="T"><ItemGroup><Compile Include="G.cs" /></ItemGroup></Target>"#.into(),
            "no targets",
        ),
        (properties("<TargetFramework>uap10.0</TargetFramework>"), "`uap10.0`"),
        (
            properties(&format!("<DefineConstants>{}</DefineConstants>", "$(A.Trim(".repeat(5000))),
            "cannot evaluate",
        ),
    ] {
        let warnings = warnings_with_symbols(&sdk_project(&body), &others, "DEBUG");
        assert!(warnings.contains(expected) && warnings.contains("P.csproj:1:"), "{body}\n{warnings}");
    }
    let harmless = item(r#"<Content Include="$(Id).txt" />"#)
        + r#"<Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" /><Target Name="T"><Exec Command="$(Id)" /></Target>"#;
    assert_symbols(&sdk_project(&harmless), &[], "DEBUG");
}

#[test]
fn eval_prints_what_is_in_doubt() {
    let folder = Folder::with(&[("P.csproj", &sdk_project(&define("X", "Odd(1)")))]);
    let output = crate::cli::mvm(&folder, &["eval", "P.csproj", "1 + 1"]);
    assert!(output.stdout == "2\n" && output.stderr.contains("cannot evaluate this condition"), "{output:?}");
}
