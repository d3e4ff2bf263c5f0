//! The class that holds a C# suite, shaped by the switches, and the files that go with it.

use mvm_compiler::cord::Switches;

use super::aliases::Aliases;
use super::fixture::{Fixture, start_and_end};
use super::{INDENT, PTF_BASE, attributes, escaped};
use crate::generate::names::{Names, identifier};
use crate::generate::{File, MARK, append, proceed_timeout};
use crate::graph::{Budget, Graph, StateId, Stopped};
use crate::testing::with_hash_code;

pub(super) struct Class<'a> {
    pub switches: &'a Switches,
    pub aliases: Aliases,
    pub is_ptf: bool,
    graph: &'a Graph,
    budget: &'a Budget,
    namespace: &'a str,
    name: String,
    member_names: Names,
    methods: String,
}

impl<'a> Class<'a> {
    pub fn new(graph: &'a Graph, switches: &'a Switches, budget: &'a Budget) -> Self {
        let header = &graph.header;
        let namespace = unless_empty(&switches.generated_test_namespace, "GeneratedTests");
        let name = identifier(unless_empty(&switches.generated_test_class, &header.machine));
        Self {
            switches,
            aliases: Aliases::of(header, namespace, &name),
            is_ptf: switches.test_class_base.eq_ignore_ascii_case("ptf"),
            graph,
            budget,
            namespace,
            member_names: Names::avoiding(&name),
            name,
            methods: String::new(),
        }
    }

    pub fn add_method(&mut self, signature: &str, body: &str) -> Result<(), Stopped> {
        append(
            &mut self.methods,
            ["\n        ", signature, "\n        {\n", body, "        }\n"],
            self.budget,
        )
    }

    /// A test that is static, or returns its verdict, has its steps in a method of their own.
    pub fn add_test(&mut self, case: &str, starts: &[StateId], body: &str) -> Result<(), Stopped> {
        let switches = self.switches;
        let name = escaped(&self.member_names.fresh(&identifier(case)));
        let marks = attributes("", &switches.test_method_attribute, "TestMethod").replace('\n', "\n        ");
        let marks = with_hash_code(&marks, self.graph, starts);
        let modifier = if switches.generate_static_test_methods { "static " } else { "" };
        let result =
            switches.test_method_return_type.as_deref().map_or("void", |ty| unless_empty(ty, "void"));
        let signature = format!("{marks}public {modifier}{result} {name}()");
        if modifier.is_empty() && result == "void" {
            return self.add_method(&signature, body);
        }
        let steps = self.member_names.fresh(&format!("StepsOf{}", identifier(case)));
        let lines = self.test_around(&steps, result).into_iter();
        self.add_method(&signature, &String::from_iter(lines.map(|line| format!("{INDENT}{line}\n"))))?;
        self.add_method(&format!("private void {steps}()"), body)
    }

    fn test_around(&self, steps: &str, result: &str) -> Vec<String> {
        let switches = self.switches;
        let (is_static, returns) = (switches.generate_static_test_methods, result != "void");
        let [start, end] = start_and_end(self.is_ptf);
        let suite = if is_static { format!("new {}()", self.name) } else { "this".into() };
        let mut lines = vec![format!("var suite = {suite};")];
        lines.extend(is_static.then(|| format!("suite.{start}();")));
        let failed = switches.test_failed_return_value.as_ref().filter(|_| returns);
        let guarded = is_static || failed.is_some();
        lines.push(if guarded { format!("try {{ suite.{steps}(); }}") } else { format!("suite.{steps}();") });
        if let Some(failed) = failed {
            for ty in ["Mvm.Testing.ConformanceException", &switches.test_failed_exception_type] {
                let handler = format!("global::System.Console.WriteLine(failure); return {failed};");
                let filter = "when (!Mvm.Testing.Tester.IsInconclusive(failure))";
                lines.push(format!("catch ({ty} failure) {filter} {{ {handler} }}"));
            }
        }
        lines.extend(is_static.then(|| format!("finally {{ suite.{end}(); }}")));
        let passed =
            switches.test_passed_return_value.clone().unwrap_or_else(|| format!("default({result})"));
        lines.extend(returns.then(|| format!("return {passed};")));
        lines
    }

    pub fn into_files(self) -> Result<Vec<File>, Stopped> {
        self.budget.allocate(self.methods.len())?;
        let Self { switches, graph, namespace, name, methods, aliases, is_ptf, .. } = self;
        let header = &graph.header;
        let base = match switches.test_class_base.as_str() {
            _ if is_ptf => format!(" : {PTF_BASE}"),
            base if base.is_empty() || base.eq_ignore_ascii_case("vs") => String::new(),
            base => format!(" : {base}"),
        };
        let assembly = switches.test_assembly_attribute.iter().filter(|it| !it.is_empty());
        let assembly: String = assembly.map(|list| format!("[assembly: {list}]\n\n")).collect();
        let text = format!(
            "// <{MARK}>
// The test cases of machine {machine}, written by `mvm generate`.
// </{MARK}>

{assembly}namespace {namespace}
{{
    using Spec = global::Mvm.Testing.Spec;
{}
{}    public partial class {name}{base}
    {{
{}{methods}    }}
}}
",
            aliases.directives(),
            attributes("    ", &switches.test_class_attribute, "TestClass"),
            Fixture::of(&header.actions, &aliases).members(
                switches,
                proceed_timeout(header, switches),
                is_ptf
            ),
            machine = header.machine,
        );
        let file = unless_empty(&switches.generated_test_file, &header.machine).replace('\\', "/");
        let extension = if file.to_lowercase().ends_with(".cs") { "" } else { ".cs" };
        let mut files = vec![
            File::new(file + extension, text),
            File::new("MvmTester.cs", include_str!("../support/MvmTester.cs")),
            File::new("MvmSpec.cs", include_str!("../support/MvmSpec.cs")),
        ];
        files
            .extend(is_ptf.then(|| File::new("MvmPtfTester.cs", include_str!("../support/MvmPtfTester.cs"))));
        Ok(files)
    }
}

fn unless_empty<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.is_empty() { otherwise } else { text }
}
