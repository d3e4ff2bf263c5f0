//! Calling C# from Rust, and Rust from C#.

use std::sync::{Arc, Mutex};

use mvm::{Engine, Error, Exception, Limits, Model, Registry};
use mvm_tests::{model, ok};

const TILL: &str = r#"using System.Collections.Generic;
using System.Linq;
static class Till {
    static List<int> sales = new List<int>();
    static int Sell(int price) { sales.Add(price); return 100 / price; }
    static int[] Sales() => sales.ToArray();
    static string Show(string text) => text ?? "nothing";
    static string Show(long number) => "n" + number;
    static double Mean(double[] values) => values.Average();
    static void Spin() { while (true) { } }
}"#;

#[test]
fn values_cross_in_both_directions() {
    let mut till = ok(model(TILL, "").instance(&[]));
    assert_eq!(ok(till.call::<u8>("Till.Sell", (5,))), 20);
    assert_eq!(ok(till.call::<Vec<i32>>("Sales", ())), [5]);
    assert_eq!(ok(till.call::<String>("Show", ("é",))), "é");
    assert_eq!(ok(till.call::<String>("Show", (None::<&str>,))), "nothing");
    assert_eq!(ok(till.call::<String>("Show", (i64::MIN,))), "n-9223372036854775808");
    assert_eq!(ok(till.call::<f64>("Mean", (vec![1.0, 2.0],))), 1.5);
}

#[test]
fn a_failed_call_can_be_matched_on_and_changes_nothing() {
    let limits = Limits::default().with(|it| it.fuel = 10_000);
    for engine in [Engine::Interp, Engine::Jit] {
        let builder = Model::builder().text("Till.cs", TILL).limits(limits).engine(engine);
        let mut till = ok(ok(builder.build()).instance(&[]));
        let Err(Error::Thrown(fault)) = till.call::<i32>("Sell", (0,)) else {
            panic!("it divides by zero");
        };
        assert_eq!(fault.location.map(|location| location.line), Some(5));
        assert!(matches!(till.call::<()>("Spin", ()), Err(Error::Limit(_))));
        assert!(matches!(till.call::<i32>("Sell", ("five",)), Err(Error::Usage(_))));
        assert!(matches!(till.call::<i32>("Sell", (1_i64 << 40,)), Err(Error::Usage(_))));
        assert!(matches!(till.call::<bool>("Sell", (5,)), Err(Error::Usage(_))));
        assert!(matches!(till.call::<i32>("ell", (5,)), Err(Error::Usage(_))));
        assert!(ok(till.call::<Vec<i32>>("Sales", ())).is_empty());
    }
    assert!(matches!(model(TILL, "").instance(&["Refund"]), Err(Error::Model(_))));
}

#[test]
fn instances_are_independent_also_across_threads() {
    let mut first = ok(model(TILL, "").instance(&[]));
    ok(first.call::<i32>("Sell", (1,)));
    let mut second = first.clone();
    let selling = std::thread::spawn(move || {
        ok(second.call::<i32>("Sell", (2,)));
        ok(second.call::<Vec<i32>>("Sales", ()))
    });
    assert_eq!(selling.join().unwrap(), [1, 2]);
    assert_eq!(ok(first.call::<Vec<i32>>("Sales", ())), [1]);
}

#[test]
fn a_host_function_belongs_to_its_model_alone() {
    let mut registry = Registry::standard();
    registry.function("Host.Half", |number: i32| match number % 2 {
        0 => Ok(number / 2),
        _ => Err(Exception::argument("odd")),
    });
    let hosted = ok(Model::builder().text("Empty.cs", "").registry(registry).build());
    assert_eq!(ok(hosted.eval("Host.Half(84)")), "42");
    let thrown = hosted.eval("Host.Half(3)").unwrap_err().to_string();
    assert!(thrown.starts_with("System.ArgumentException: odd"), "{thrown}");
    assert!(matches!(model("", "").eval("Host.Half(84)"), Err(Error::Model(_))));
}

#[test]
fn the_host_gets_the_console_and_dropping_releases_all() {
    let written = Arc::new(Mutex::new(String::new()));
    let sink = written.clone();
    let builder = Model::builder().text("Empty.cs", "").engine(Engine::Jit);
    let model = ok(builder.console(move |text| sink.lock().unwrap().push_str(text)).build());
    ok(model.eval("Console.Write(1 + 1)"));
    drop(model);
    let only_owner = Arc::into_inner(written).expect("no VM is left to hold the console");
    assert_eq!(only_owner.into_inner().unwrap(), "2");
}

#[test]
fn a_failed_call_undoes_its_assignments_and_keeps_earlier_ones() {
    let source = "static class Tally {
        static int total;
        static int[] last = new int[2];
        static int Add(int n) { total += n; last[1] = n; return 100 / n; }
        static int Read() => total * 10 + last[1];
    }";
    let mut tally = ok(model(source, "").instance(&[]));
    ok(tally.call::<i32>("Add", (4,)));
    ok(tally.call::<i32>("Add", (3,)));
    assert!(tally.call::<i32>("Add", (0,)).is_err());
    assert!(tally.call::<bool>("Add", (5,)).is_err());
    assert_eq!(ok(tally.clone().call::<i32>("Read", ())), 73);
    assert_eq!(ok(tally.call::<i32>("Read", ())), 73);
}
