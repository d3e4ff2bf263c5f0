//! A host's own types and functions, added through the registry.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use mvm::{Engine, Exception, Model, NativeType, Registry};
use mvm_tests::ok;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cents(i64);

impl NativeType for Cents {
    const NAME: &'static str = "Shop.Cents";
    type Repr = i64;

    fn pack(&self) -> i64 {
        self.0
    }

    fn unpack(amount: i64) -> Self {
        Cents(amount)
    }
}

impl Display for Cents {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}c", self.0)
    }
}

impl FromStr for Cents {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_end_matches('c').parse().map(Cents)
    }
}

/// Its data has no fixed size.
#[derive(PartialEq, Eq, Hash)]
struct Address(String);

impl NativeType for Address {
    const NAME: &'static str = "Shop.Address";
    type Repr = String;

    fn pack(&self) -> String {
        self.0.clone()
    }

    fn unpack(text: String) -> Self {
        Address(text)
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

impl FromStr for Address {
    type Err = Exception;

    fn from_str(text: &str) -> Result<Self, Exception> {
        match text.contains('@') {
            true => Ok(Address(text.trim_matches(['<', '>']).to_lowercase())),
            false => Err(Exception::format("no @")),
        }
    }
}

fn model(engine: Engine, csharp: &str, cord: &str) -> Model {
    let mut registry = Registry::standard();
    registry
        .function("Shop.Host.Total", |prices: Vec<Cents>| Cents(prices.iter().map(|price| price.0).sum()))
        .function("Shop.Host.Words", |text: String| Vec::from_iter(text.split(' ').map(String::from)))
        .function("Shop.Host.Half", |n: i32| (n % 2 == 0).then_some(n / 2))
        .function("Shop.Host.Half", |n: f64| n / 2.0)
        .function("Shop.Host.Split", |n: u8| (n / 16, n & 15 > 0))
        .function("Microsoft.Win32.Registry.Has", |key: Option<String>| key.is_some())
        .function("Shop.Host.Broken", || -> i32 { panic!("on purpose") });
    registry
        .native_type::<Cents>()
        .ordered()
        .constructor(Cents)
        .implicit(|amount: i32| Cents(amount.into()))
        .constant("Zero", || Cents(0))
        .property("Whole", |price: Cents| price.0 / 100)
        .method("Times", |price: Cents, count: i32| Cents(price.0 * i64::from(count)))
        .operator("+", |a: Cents, b: Cents| Cents(a.0 + b.0));
    registry.native_type::<Address>().constructor(|text: String| text.parse::<Address>());
    let csharp = format!("using System; using Shop; using Microsoft.Modeling; {csharp}");
    let builder = Model::builder().registry(registry).engine(engine);
    ok(builder.text("Model.cs", csharp).text("Config.cord", cord).build())
}

fn run(statements: &str) -> mvm::Result<String> {
    let csharp = format!("static class Case {{ public static object Run() {{ {statements} }} }}");
    let [interpreted, compiled] =
        [Engine::Interp, Engine::Jit].map(|engine| model(engine, &csharp, "").eval("Case.Run()"));
    assert_eq!(interpreted.as_ref().ok(), compiled.as_ref().ok());
    interpreted
}

#[test]
fn functions_take_and_return_rust_values() {
    let text = run(
        r#"return (Host.Total(new Cents[] { 1, 2 }), Host.Words("a b")[1], Host.Half(4), Host.Half(3) == null, Host.Half(3.0),
        Host.Split(33), Microsoft.Win32.Registry.Has(null));"#,
    );
    assert_eq!(ok(text), "(3c, b, 2, True, 1.5, (2, True), False)");
}

#[test]
fn a_native_type_has_its_members() {
    let text = run(
        "Cents price = new Cents(250) + 5; return (price, price.Times(2).Whole, price > Cents.Zero, price == 255, default(Cents));",
    );
    assert_eq!(ok(text), "(255c, 5, True, True, 0c)");
}

#[test]
fn an_error_is_an_exception_that_the_model_can_catch() {
    let text = run(
        r#"try { return new Address("x"); } catch (FormatException e) { return (e.Message, new Address("A@b") == new Address("a@B"), default(Address)); }"#,
    );
    assert_eq!(ok(text), "(no @, True, <>)");
    assert!(run("return Host.Words(null);").unwrap_err().to_string().contains("ArgumentNullException"));
}

#[test]
fn a_panic_is_an_error_of_the_run() {
    let error = run("try { return Host.Broken(); } catch { return 0; }").unwrap_err();
    assert!(error.to_string().contains("a host function of `Shop.Host` panicked"), "{error}");
}

#[test]
fn native_values_are_state_and_show_in_labels() {
    let csharp = r#"static class Till {
        static Cents total; static Address last;
        [Rule] static Cents Pay(int n) { Condition.IsTrue(total < 2); last = new Address("A@" + "b"); return total += n; }
    }"#;
    let cord = "using Shop; config Main { action abstract static Cents Shop.Pay(int n) where n in {1, 2}; }
        machine Program() : Main { construct model program from Main }";
    let graph = ok(ok(model(Engine::Interp, csharp, cord).machine("Program")).graph());
    assert_eq!(graph.counts().states, 4);
    assert!(graph.labels().iter().any(|label| label.text == "return Pay/3c"));
}
