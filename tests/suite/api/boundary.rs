//! What safe host code gets wrong is an error, and never corrupts memory.

use std::convert::Infallible;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use mvm::{Engine, Model, NativeType, Registry};
use mvm_tests::{model, ok};

const NAMES: [&str; 10] = [
    "Shop.Ticket",
    "System.Object",
    "System.String",
    "System.Guid",
    "System.Void",
    "Array",
    "Mvm.Ticket",
    "System.Type.Kind",
    "Ticket { } class Other",
    "object",
];

/// A number under one of the names. Those with another `TWIN` are other Rust types.
#[derive(PartialEq, Eq, Hash)]
struct Named<const NAME: usize, const TWIN: bool = false>(u64);

impl<const NAME: usize, const TWIN: bool> NativeType for Named<NAME, TWIN> {
    const NAME: &'static str = NAMES[NAME];
    type Repr = u64;

    fn pack(&self) -> u64 {
        self.0
    }

    fn unpack(number: u64) -> Self {
        assert_ne!(number, 13, "on purpose");
        Self(number)
    }
}

impl<const NAME: usize, const TWIN: bool> Display for Named<NAME, TWIN> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const NAME: usize, const TWIN: bool> FromStr for Named<NAME, TWIN> {
    type Err = Infallible;

    fn from_str(_: &str) -> Result<Self, Infallible> {
        Ok(Self(0))
    }
}

fn eval(register: impl Fn(&mut Registry), csharp: &str, expression: &str) -> String {
    let [interpreted, compiled] = [Engine::Interp, Engine::Jit].map(|engine| {
        let mut registry = Registry::standard();
        register(&mut registry);
        let built = Model::builder().registry(registry).engine(engine).text("Model.cs", csharp).build();
        built.and_then(|model| model.eval(expression)).unwrap_or_else(|error| error.to_string())
    });
    assert_eq!(interpreted, compiled);
    interpreted
}

#[track_caller]
fn assert_refused(register: impl Fn(&mut Registry), cause: &str) {
    let outcome = eval(register, "", "1");
    assert!(outcome.contains(cause), "{outcome}");
}

#[test]
fn a_name_must_resolve_to_the_hosts_type() {
    assert_refused(|r| _ = r.native_type::<Named<1>>(), "the library's `System.Object`");
    assert_refused(|r| _ = r.native_type::<Named<2>>(), "the library's `System.String`");
    assert_refused(|r| _ = r.native_type::<Named<3>>(), "are named `System.Guid`");
    assert_refused(|r| _ = r.native_type::<Named<4>>(), "the library's `System.Void`");
    assert_refused(|r| _ = r.native_type::<Named<5>>(), "the library's `System.Array`");
    assert_refused(|r| _ = r.native_type::<Named<6>>(), "reserved");
    assert_refused(|r| _ = r.native_type::<Named<7>>(), "has the type `System.Type` for a namespace");
    assert_refused(|r| _ = r.native_type::<Named<8>>(), "not the name of a C# type");
    assert_refused(|r| _ = r.native_type::<Named<9>>(), "<native>/object.cs");
    assert_refused(|r| _ = r.function("System.Object.Zero", || 0), "the library's `System.Object`");
}

#[test]
fn a_signature_uses_only_registered_types() {
    assert_refused(|r| _ = r.function("Host.Make", || Named::<1>(8)), "has not registered");
    assert_refused(
        |r| _ = r.function("Host.Take", |_: Vec<(i32, Option<Named<2>>)>| 0),
        "has not registered",
    );
    let twin = |r: &mut Registry| _ = r.native_type::<Named<0>>().constant("Twin", || Named::<0, true>(8));
    assert_refused(twin, "are named `Shop.Ticket`");
}

#[test]
fn a_member_has_a_plain_name_of_its_own() {
    assert_refused(|r| _ = r.function("Host.A() => 1; static int B", || 0), "not the name of a C# member");
    assert_refused(|r| _ = r.native_type::<Named<0>>().operator("+(", |a: Named<0>| a), "not a C# operator");
    assert_refused(|r| _ = r.native_type::<Named<0>>().method("ToString", |_: Named<0>| 8), "twice");
}

#[test]
fn a_host_may_add_to_the_library() {
    let register = |r: &mut Registry| {
        r.function("System.Math.Twice", |n: i32| 2 * n).function("System.DateTime.Answer", || 42);
    };
    assert_eq!(eval(register, "", "System.Math.Twice(System.DateTime.Answer())"), "84");
}

#[test]
fn a_string_that_is_optional_twice_is_one_reference() {
    let register = |r: &mut Registry| {
        r.function("Host.Sum", |rows: Vec<(Option<Option<String>>, i64)>| {
            rows.into_iter()
                .map(|(text, n)| n + text.flatten().map_or(0, |text| text.len() as i64))
                .sum::<i64>()
        });
    };
    assert_eq!(eval(register, "", "Host.Sum(new (string, long)[] { (\"ab\", 8), (null, 16) })"), "26");
}

#[test]
fn an_array_from_the_host_is_not_one_of_the_models_namesakes() {
    let register = |r: &mut Registry| {
        r.native_type::<Named<0>>();
        r.function("Host.Tickets", || vec![Named::<0>(8)]);
    };
    let csharp = "namespace Shop { class Ticket { } }";
    let expression = "(new Shop.Ticket[1].Length, (object)Host.Tickets() is Shop.Ticket[])";
    assert_eq!(eval(register, csharp, expression), "(1, False)");
}

#[test]
fn a_panic_in_the_hosts_code_is_an_error() {
    let register = |r: &mut Registry| _ = r.native_type::<Named<0>>().constructor(Named::<0>);
    assert!(eval(register, "", "new Shop.Ticket(13).ToString()").contains("panicked"));
    for engine in [Engine::Interp, Engine::Jit] {
        let model = ok(Model::builder()
            .text("Model.cs", "")
            .engine(engine)
            .console(|_| panic!("on purpose"))
            .build());
        let printed = model.eval("new System.Func<int>(() => { System.Console.Write(1); return 1; })()");
        assert!(printed.unwrap_err().to_string().contains("panicked"));
    }
}

#[test]
fn a_ref_or_out_parameter_gets_a_copy_of_its_argument() {
    let csharp = "static class C {
        static long Bump(ref long n, in long step) => n += step;
        static int Fill(out string text, ref (int, string) pair) { text = \"abc\"; return text.Length; } }";
    let mut instance = ok(model(csharp, "").instance(&[]));
    assert_eq!(ok(instance.call::<i64>("Bump", (8, 2))), 10);
    let pair = mvm::Value::Struct { ty: "".into(), fields: Vec::new(), text: None };
    assert_eq!(ok(instance.call::<i32>("Fill", ((), pair))), 3);
}
