//! Times loading, validating and linking a generated project of industrial size.
//!
//! With a folder as its argument, it writes the project there and keeps it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use mvm::Model;
use mvm_tests::{Folder, ok};

const MODELS: usize = 48;
const RULES_PER_MODEL: usize = 16;
const PARAMETERS: usize = 12;
const SCENARIOS_PER_MODEL: usize = 6;
const LIBRARY_FILES: usize = 2700;

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// A file of referenced code, of which a model uses one enum and one small method.
fn library_file(n: usize) -> String {
    let members = joined(20, "\n", |m| {
        format!(
            "        /// <summary>
        /// Reads field {m} of the packet, as section {n}.{m} of the protocol describes it.
        /// </summary>
        [Size({m})]
        public static uint Read{m}(byte[] buffer, ref int offset, Dictionary<string, int> sizes)
        {{
            if (buffer == null || offset + {m} > buffer.Length)
            {{
                throw new ArgumentException(\"The buffer is too short for field {m}.\");
            }}
            uint value = BitConverter.ToUInt32(buffer, offset) & 0x{m:x}F;
            offset += sizes[\"field{m}\"];
            return value;
        }}

        public ushort Reserved{m};"
        )
    });
    format!(
        "using System;\nusing System.Collections.Generic;\n\nnamespace Library\n{{
    public enum Kind{n} : uint {{ None = 0, Some = 0x1, All = 0x2 }}

    public class Packet{n}\n    {{
        public static bool IsSet(Kind{n} kind) {{ return kind != Kind{n}.None; }}
{members}\n    }}\n}}\n"
    )
}

fn parameters(model: usize) -> String {
    joined(PARAMETERS, ", ", |p| format!("Kind{} p{p}", model * PARAMETERS + p))
}

fn model_file(model: usize) -> String {
    let signature = parameters(model);
    let methods = joined(RULES_PER_MODEL, "\n", |r| format!("        void Request{r}({signature});"));
    let checks = joined(PARAMETERS, "\n", |p| {
        format!(
            "            if (Packet{}.IsSet(p{p}) && count < {p})
                Requirement.Capture(string.Format(\"field {p} is {{0}}\", p{p}));",
            model * PARAMETERS + p
        )
    });
    let rules = joined(RULES_PER_MODEL, "\n", |r| {
        format!(
            "        [Rule]\n        static void Request{r}({signature})\n        {{
            Condition.IsTrue(!seen.Contains({r}));\n{checks}
            seen = seen.Add({r});\n            count++;\n        }}\n"
        )
    });
    format!(
        "using Library;\nusing Microsoft.Modeling;\n\nnamespace Models.Model{model}\n{{
    public interface IAdapter{model}\n    {{\n{methods}\n    }}\n
    static class Rules\n    {{
        static int count;\n        static Set<int> seen = new Set<int>();\n\n{rules}    }}\n}}\n"
    )
}

fn script(model: usize) -> String {
    let mut text = format!("using Library;\nusing Models.Model{model};\n\nconfig Config{model}\n{{\n");
    let _ = writeln!(
        text,
        "    action all IAdapter{model};\n    switch StateBound = 12800;\n    switch StepBound = 12800;"
    );
    let (signature, names) = (parameters(model), joined(PARAMETERS, ", ", |p| format!("p{p}")));
    let _ = writeln!(
        text,
        "    action void IAdapter{model}.Request0({signature})\n        where {{. Combination.Pairwise({names}); .}};\n}}"
    );
    for scenario in 0..SCENARIOS_PER_MODEL {
        let steps = joined(8, ";\n", |step| {
            let arguments = joined(PARAMETERS, ", ", |p| match (p + step) % 6 {
                0 => "_".into(),
                _ => format!("Kind{}.Some", model * PARAMETERS + p),
            });
            format!("     Request{}({arguments})", scenario + step)
        });
        let _ = writeln!(
            text,
            "machine Scenario{model}_{scenario}() : Config{model} where ForExploration = false\n{{\n    (\n{steps}\n    )
    || construct model program where Scope = \"Models.Model{model}\"\n}}
machine Tests{model}_{scenario}() : Config{model}\n{{\n    construct test cases for Scenario{model}_{scenario}\n}}"
        );
    }
    text
}

/// Returns the number of lines of the model's C#, its scripts and the referenced code.
fn write_project(root: &Path) -> [usize; 3] {
    let write = |path: String, text: String| {
        let path = root.join(path);
        let created = std::fs::create_dir_all(path.parent().unwrap_or(root));
        created.and_then(|()| std::fs::write(path, &text)).expect("a writable folder");
        text.lines().count()
    };
    let reference = r#"<ItemGroup><ProjectReference Include="..\Library\Library.csproj" /></ItemGroup>"#;
    write("Model/Model.csproj".into(), format!(r#"<Project Sdk="Microsoft.NET.Sdk">{reference}</Project>"#));
    write("Library/Library.csproj".into(), r#"<Project Sdk="Microsoft.NET.Sdk" />"#.into());
    [
        (0..MODELS).map(|n| write(format!("Model/Model{n}.cs"), model_file(n))).sum(),
        (0..MODELS).map(|n| write(format!("Model/Model{n}.cord"), script(n))).sum(),
        (0..LIBRARY_FILES).map(|n| write(format!("Library/Packet{n}.cs"), library_file(n))).sum(),
    ]
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what:<24}{:>8.1} ms", start.elapsed().as_secs_f64() * 1e3);
    result
}

fn main() {
    let scratch = Folder::with(&[]);
    let kept = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let root = kept.map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let [model, cord, library] = write_project(&root);
    println!("{model} lines of model, {cord} of Cord, {library} of referenced code");

    let model = timed("load", || ok(Model::open(root.join("Model"))));
    let report = timed("validate", || model.validate());
    assert!(report.diagnostics.is_empty(), "{report}");
    let machines = model.machines();
    timed(&format!("link {} machines", machines.len()), || {
        for machine in machines {
            ok(model.machine(&machine.name));
        }
    });
}
