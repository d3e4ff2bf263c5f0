//! The members of a C# suite that run before and after its tests.

use std::sync::Arc;

use mvm_compiler::cord::Switches;

use super::aliases::Aliases;
use super::{INDENT, MSTEST, PTF_BASE, attributes, escaped, owner};
use crate::generate::names::{Names, quoted};
use crate::graph::{Action, ActionKind, Receiver};
use crate::testing::notation::join;

/// The code that connects a test to the system, and parts them again.
#[derive(Default)]
pub(super) struct Fixture {
    fields: String,
    /// The adapter types, with the fields that hold their instances.
    adapters: Vec<(String, String)>,
    /// The declaring type and the member of each event.
    events: Vec<(String, String)>,
    subscribe: String,
    unsubscribe: String,
    handlers: String,
}

impl Fixture {
    pub(super) fn of(actions: &[Arc<Action>], aliases: &Aliases) -> Self {
        let mut fixture = Self::default();
        let mut names = Names::avoiding("");
        for declared in actions {
            let action = aliases.apply(declared);
            let adapter = (action.declaring_type.clone(), owner(&action));
            if action.receiver == Receiver::Adapter && !fixture.adapters.contains(&adapter) {
                fixture.fields += &format!("        private {} {};\n", adapter.0, adapter.1);
                fixture.adapters.push(adapter);
            }
            if action.kind == ActionKind::Event {
                fixture.add_event(&declared.name(), &action, &names.fresh(&format!("On{}", action.member)));
            }
        }
        fixture
    }

    fn add_event(&mut self, name: &str, event: &Action, handler: &str) {
        let (ty, member) = (&event.declaring_type, escaped(&event.member));
        self.events.push((ty.clone(), event.member.clone()));
        let names = || (1..=event.parameters.len()).map(|number| format!("arg{number}"));
        let raise =
            |target| format!("Raise({}, {target}, new object[] {{ {} }})", quoted(name), join(names()));
        if event.receiver == Receiver::Instance {
            self.subscribe += &format!(
                "{INDENT}test.OnBound<{ty}>((tester, target) =>\n\
                 {INDENT}    target.{member} += ({}) => tester.{});\n",
                join(names()),
                raise("target")
            );
            return;
        }
        let types = event.parameters.iter().map(|it| &it.data_type.name);
        let parameters = join(types.zip(names()).map(|(ty, name)| format!("{ty} {name}")));
        self.subscribe += &format!("{INDENT}{}.{member} += {handler};\n", owner(event));
        self.unsubscribe += &format!("{INDENT}{}.{member} -= {handler};\n", owner(event));
        self.handlers += &format!(
            "\n        private void {handler}({parameters})\n        {{\n{INDENT}test.{};\n        }}\n",
            raise("null")
        );
    }

    pub(super) fn members(&self, switches: &Switches, proceed: u64, is_ptf: bool) -> String {
        let quiescence = switches.quiescence_timeout;
        let mut start = match is_ptf {
            true => vec![
                format!("SetSwitch(\"ProceedControlTimeout\", \"{proceed}\");"),
                format!("SetSwitch(\"QuiescenceTimeout\", \"{quiescence}\");"),
                "InitializeTestManager();".into(),
                "test = new Mvm.Testing.PtfTester(Manager, ProceedControlTimeout, QuiescenceTimeout);".into(),
            ],
            false => vec![format!("test = new Mvm.Testing.Tester({proceed}, {quiescence});")],
        };
        if is_ptf {
            let declare =
                |(ty, member): &(_, String)| format!("test.Declare(typeof({ty}), {});", quoted(member));
            start.extend(self.events.iter().map(declare));
        }
        if switches.suppress_generated_test_logging {
            start.push("test.Logs = false;".into());
        }
        let source = if is_ptf { "" } else { "test." };
        let fetch =
            |(ty, field): &(String, String)| format!("{field} = ({ty}){source}GetAdapter(typeof({ty}));");
        start.extend(self.adapters.iter().map(fetch));
        let start: String = start.iter().map(|line| format!("{INDENT}{line}\n")).collect();
        let Self { fields, subscribe, unsubscribe, handlers, .. } = self;
        let [start_method, end_method] = start_and_end(is_ptf);
        let head = |switch, usual, name| match is_ptf {
            true => format!("        protected override void {name}()"),
            false if switches.generate_static_test_methods => format!("        private void {name}()"),
            false => format!("{}        public void {name}()", attributes("        ", switch, usual)),
        };
        let (tester, stop) = match is_ptf {
            true => ("PtfTester", "base.TestCleanup();\n            CleanupTestManager();"),
            false => ("Tester", "test.Dispose();"),
        };
        format!(
            "        private Mvm.Testing.{tester} test;
{fields}
        // Implement these in another part of this class to give each test a fresh system.
        partial void SetUpSystem();
        partial void TearDownSystem();
{}
{}
        {{
{start}            SetUpSystem();
{subscribe}        }}

{}
        {{
{unsubscribe}            TearDownSystem();
            {stop}
        }}
{handlers}",
            class_members(switches, is_ptf),
            head(&switches.test_initialize_attribute, "TestInitialize", start_method),
            head(&switches.test_cleanup_attribute, "TestCleanup", end_method),
        )
    }
}

/// The methods that run before and after each test. PTF refuses MSTest's attributes on them, and
/// calls its own.
pub(super) fn start_and_end(is_ptf: bool) -> [&'static str; 2] {
    if is_ptf { ["TestInitialize", "TestCleanup"] } else { ["StartModelTest", "EndModelTest"] }
}

/// The methods that run once for the class: PTF needs them, and others may ask for them.
fn class_members(switches: &Switches, is_ptf: bool) -> String {
    let (initialize, cleanup) = (&switches.class_initialize_attribute, &switches.class_cleanup_attribute);
    let takes_context = is_ptf || initialize.as_ref().is_some_and(|it| it.contains("ClassInitialize"));
    let context = if takes_context { format!("{MSTEST}.TestContext context") } else { String::new() };
    let member = |switch: &Option<String>, usual, name, parameter: &str, hook, ptf_call| {
        if !is_ptf && switch.is_none() {
            return String::new();
        }
        let ptf_call = if is_ptf { format!("{INDENT}{PTF_BASE}.{ptf_call};\n") } else { String::new() };
        format!(
            "\n        static partial void {hook}();\n\n{}        public static void {name}({parameter})\n        \
             {{\n{ptf_call}{INDENT}{hook}();\n        }}\n",
            attributes("        ", switch, usual)
        )
    };
    member(initialize, "ClassInitialize", "StartModelTests", &context, "SetUpClass", "Initialize(context)")
        + &member(cleanup, "ClassCleanup", "EndModelTests", "", "TearDownClass", "Cleanup()")
}
