//! Which files a path stands for, and files as people save them.

use mvm::Model;
use mvm_tests::{Folder, ok, traces};

const SCRIPT: &str = "config C { } machine M() : C { ... }";

fn old_project(body: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">{body}</Project>"#
    )
}

pub fn sdk_project(body: &str) -> String {
    format!(r#"<Project Sdk="Microsoft.NET.Sdk">{body}</Project>"#)
}

/// The names of the C# and Cord files that `path` loads.
#[track_caller]
pub fn loaded(folder: &Folder, path: &str) -> Vec<String> {
    let model = ok(Model::open(folder.path().join(path)));
    let names = model.sources().files().filter_map(|file| file.path().file_name()?.to_str());
    let mut names: Vec<_> = names
        .filter(|name| name.to_lowercase().ends_with(".cs") || name.ends_with(".cord"))
        .map(String::from)
        .collect();
    names.sort();
    names
}

#[track_caller]
fn error(folder: &Folder, path: &str) -> String {
    Model::open(folder.path().join(path)).err().expect("an error").to_string()
}

fn solution() -> Folder {
    let model = old_project(
        r#"<ItemGroup>
            <Compile Include="SUB\rules.CS" />
            <Compile Include="..\Shared\Linked%20File.cs"><Link>Linked.cs</Link></Compile>
            <None Include="Main.cord" /><Content Include="Sub\More.cord" />
            <ProjectReference Include="..\lib\Lib.csproj" />
            <ProjectReference Include="..\Native\Native.vcxproj" />
        </ItemGroup>"#,
    );
    let library = sdk_project(
        r#"<ItemGroup><Compile Remove="Old\**" /><ProjectReference Include="../Model/Model.csproj" Condition="false" /></ItemGroup>"#,
    );
    Folder::with(&[
        (
            "All.sln",
            "Project(\"{1}\") = \"Lib\", \"Lib\\Lib.csproj\", \"{2}\"\r\nProject(\"{1}\") = \"Model\", \"Model\\Model.csproj\", \"{3}\"",
        ),
        ("Model/Model.csproj", &model),
        ("Model/Main.cord", SCRIPT),
        ("Model/Sub/More.cord", "machine N() : C { ... }"),
        ("Model/Sub/Rules.cs", "class Rules { public static int X = Library.Y + Linked.Z; }"),
        ("Model/Unlisted.cs", "not C#"),
        ("Shared/Linked File.cs", "class Linked { public const int Z = 2; }"),
        ("Lib/Lib.csproj", &library),
        ("Lib/Library.cs", "public class Library { public static int Y = 40; }"),
        ("Lib/Old/Gone.cs", "not C#"),
        ("Lib/obj/Generated.cs", "not C#"),
    ])
}

#[test]
fn every_way_into_a_solution_loads_the_same() {
    let folder = solution();
    for path in
        ["All.sln", "", "Model", "Model/Model.csproj", "Model/Main.cord", "Model/Sub/More.cord", "Model/Sub"]
    {
        assert_eq!(
            loaded(&folder, path),
            ["Library.cs", "Linked File.cs", "Main.cord", "More.cord", "Rules.cs"],
            "{path}"
        );
    }
    assert_eq!(ok(ok(Model::open(folder.path())).eval("Rules.X")), "42");
}

#[test]
fn a_script_selects_its_own_machines() {
    let folder = solution();
    for (path, expected) in [("Model/Main.cord", "M"), ("Model/Sub", "N"), ("Model", "MN")] {
        let model = ok(Model::open(folder.path().join(path)));
        let selected = model.machines().iter().filter(|machine| machine.selected);
        assert_eq!(selected.map(|machine| machine.name.as_str()).collect::<String>(), expected);
    }
}

#[test]
fn a_script_without_a_project_takes_its_folder() {
    let folder = Folder::with(&[
        ("Other.csproj", &old_project("")),
        ("Outside.cs", ""),
        ("mödel a/a.cord", SCRIPT),
        ("mödel a/deep/B.CS", ""),
        ("mödel a/bin/C.cs", ""),
        ("mödel a/.hidden/D.cs", ""),
    ]);
    assert_eq!(loaded(&folder, "mödel a/a.cord"), ["B.CS", "a.cord"]);
    let builder =
        Model::builder().path(folder.path().join("mödel a")).source(folder.path().join("Outside.cs"));
    assert!(ok(builder.build()).sources().files().any(|file| file.path().ends_with("Outside.cs")));
}

#[test]
fn properties_conditions_imports_and_wildcards() {
    let project = old_project(
        r#"<PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Debug|AnyCPU' "><DefineConstants>$(DefineConstants);ONE</DefineConstants></PropertyGroup>
        <PropertyGroup Condition="'$(Configuration)' == 'Release' Or !Exists('A.cs')"><DefineConstants>TWO</DefineConstants></PropertyGroup>
        <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" />
        <Import Project="shared\Shared.projitems" />
        <Choose>
            <When Condition="'$(Code)' != 'src'"><ItemGroup><Compile Include="No.cs" /></ItemGroup></When>
            <Otherwise><ItemGroup><Compile Include="A.cs;$(Code)\**\*.cs" Exclude="src\Skip*.cs" /></ItemGroup></Otherwise>
        </Choose>"#,
    );
    let folder = Folder::with(&[
        (
            "Directory.Build.props",
            "<Project><PropertyGroup><Code>src</Code><DefineConstants>ZERO</DefineConstants></PropertyGroup></Project>",
        ),
        ("P.csproj", &project),
        (
            "shared/Shared.projitems",
            r#"<Project><ItemGroup><Compile Include="$(MSBuildThisFileDirectory)S.cs" /></ItemGroup></Project>"#,
        ),
        ("shared/S.cs", ""),
        ("A.cs", "#if ZERO && ONE && !TWO\nclass A { public const int X = 1; }\n#endif"),
        ("No.cs", ""),
        ("src/B.cs", ""),
        ("src/Skipped.cs", ""),
        ("src/deep/C.cs", ""),
    ]);
    assert_eq!(loaded(&folder, "P.csproj"), ["A.cs", "B.cs", "C.cs", "S.cs"]);
    assert_eq!(ok(ok(Model::open(folder.path())).eval("A.X")), "1");
}

#[test]
fn sdk_projects_have_implicit_usings_and_symbols() {
    let project = sdk_project(
        r#"<PropertyGroup><TargetFramework>net8.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
        <ItemGroup><Using Include="System.Math" Static="true" /></ItemGroup>"#,
    );
    let csharp = "#if NET6_0_OR_GREATER\nclass A { public static int X = Max(1, new List<int> { 2, 3 }.Sum()); }\n#endif";
    let folder = Folder::with(&[("P.csproj", &project), ("A.cs", csharp)]);
    assert_eq!(ok(ok(Model::open(folder.path())).eval("A.X")), "5");
}

#[test]
fn files_give_one_graph_however_they_are_saved() {
    let csharp =
        "// café\nclass A {\n#if MVM\n [Microsoft.Modeling.Rule] static string F() => \"é\";\n#endif\n}";
    let cord = "// café\nconfig C { action abstract static string S.F(); }\nmachine M() : C { construct model program }";
    let project = old_project(
        "\n<ItemGroup><Compile Include='DÉJÀ VU\\*.cs' /><None Include='Modèle 1.cord' /></ItemGroup>",
    );
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            [text.as_bytes(), if text.starts_with('<') { b"<!-- \xe9 -->" } else { b"\n//   \xe9  " }]
                .concat()
        },
    ];
    for save in ways {
        let folder = Folder::with(&[]);
        for (name, text) in [("déjà vu/É.cs", csharp), ("Modèle 1.cord", cord), ("P.csproj", &project)] {
            folder.write(&format!("Mes modèles [1]/{name}"), save(text));
        }
        let graph = ok(ok(ok(Model::open(folder.path())).machine("M")).graph());
        assert_eq!(Vec::from_iter(traces(&graph, 2)), ["call F(); return F/\"é\""]);
    }
}

#[test]
fn a_file_name_in_a_code_page_is_refused() {
    let folder = Folder::with(&[("é.cs", "")]);
    folder.write("P.csproj", b"<Project><ItemGroup><Compile Include='\xe9.cs' /></ItemGroup></Project>");
    assert!(error(&folder, "P.csproj").contains("not UTF-8"));
}

#[test]
fn mistakes_name_their_cause() {
    let listing =
        old_project(r#"<ItemGroup><None Include="a.cord" /><Compile Include="Absent.cs" /></ItemGroup>"#);
    let folder = Folder::with(&[
        ("two/a/A.csproj", &listing),
        ("two/a/a.cord", SCRIPT),
        ("two/b/B.csproj", &listing),
        ("two/b/a.cord", SCRIPT),
        ("bad/Bad.csproj", "<Project>\n<ItemGroup></Project>"),
        ("deep/Deep.csproj", &"<a>".repeat(100_000)),
        ("empty/notes.txt", ""),
    ]);
    assert!(error(&folder, "two").contains("several model projects"));
    assert!(error(&folder, "bad").contains("Bad.csproj:2:"));
    assert!(error(&folder, "deep").contains("nested more than"));
    assert!(error(&folder, "empty").contains("holds no .cord or .cs file"));
    assert!(error(&folder, "empty/notes.txt").contains("is not a .cord"));
    assert!(error(&folder, "absent.cord").contains("cannot read"));
    let warnings = ok(Model::open(folder.path().join("two/a"))).warnings().to_string();
    assert!(warnings.contains("`Absent.cs` does not exist"), "{warnings}");
}

#[test]
fn projects_may_reference_each_other() {
    let referring =
        |to: &str| sdk_project(&format!(r#"<ItemGroup><ProjectReference Include="{to}" /></ItemGroup>"#));
    let folder = Folder::with(&[
        ("a/A.csproj", &referring("../b/B.csproj")),
        ("a/A.cs", "class A { }"),
        ("b/B.csproj", &referring("../a/A.csproj")),
        ("b/B.cs", "class B { }"),
    ]);
    assert_eq!(loaded(&folder, "a"), ["A.cs", "B.cs"]);
}
