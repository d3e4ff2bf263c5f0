//! Values on their way to and from an adapter, objects, and outputs that the system chooses.

use mvm::Machine;
use mvm::testing::{Json, Reply, json};

use super::{assert_passed, both_ways, failure, machine, offline, system};

const TYPES: &str = "public enum Color { Red, Green }
    [Flags] public enum Access { Read = 1, Write = 2 }
    public record Sale(int Count, Point At);
    public record Pet(int Age); public record Cat(int Age) : Pet(Age); public record Home(Pet Pet);
    public struct Point { public int X; public Color Tint; }";

/// Checks how a value is sent, which other spellings of it are read, and which are refused.
#[track_caller]
fn check(ty: &str, value: &str, sent: Json, read: &[Json], refused: &[Json]) {
    let rules = format!(
        "{TYPES} static class Model {{
            static {ty}[] Values => new {ty}[] {{ {value} }};
            [Rule] static {ty} Echo([Domain(\"Values\")] {ty} value) => value;
        }}"
    );
    let machine = machine(&rules, &format!("action abstract static {ty} S.Echo({ty} value);"), "P");
    let passes = |answer: &Json| {
        let mut seen = Json::Null;
        let mut echo = system(|(), call, _| {
            seen = call.args[0].clone();
            Ok(Reply::value(answer.clone()))
        });
        let passed = offline(&machine, &mut echo).passed();
        assert_eq!(seen, sent);
        passed
    };
    for answer in read.iter().chain([&sent]) {
        assert!(passes(answer), "{answer} is not read as {value}");
    }
    for answer in refused {
        assert!(!passes(answer), "{answer} is read as {value}");
    }
}

#[test]
fn scalars() {
    check("bool", "true", json!(true), &[], &[json!(1), json!(false), json!(null)]);
    check("int", "-3", json!(-3), &[json!(-3.0)], &[json!(3), json!(-3.5)]);
    let largest = json!("18446744073709551615");
    check("ulong", "ulong.MaxValue", json!(u64::MAX), &[largest], &[json!(u64::MAX - 1)]);
    check("float", "0.1f", json!(0.1), &[json!(0.10000000149011612)], &[json!(0.2)]);
    check("double", "double.NaN", json!("NaN"), &[], &[json!(null)]);
    check("decimal", "1.50m", json!(1.5), &[json!("1.500")], &[json!(1.51)]);
    check("char", "'é'", json!("é"), &[], &[json!(233)]);
    check("string", "null", json!(null), &[], &[json!("")]);
}

#[test]
fn records() {
    let sale = |count: i32| json!({"Count": count, "At": {"X": 0, "Tint": "Red"}});
    check("Sale", "new Sale(2, default)", sale(2), &[], &[sale(3), json!("a handle")]);
    let pet = |ty: &str| json!({"$type": ty, "Age": 4});
    check("Pet", "new Cat(4)", pet("Cat"), &[], &[pet("Pet"), json!({"Age": 4})]);
    check("Home", "new Home(new Pet(4))", json!({"Pet": pet("Pet")}), &[], &[json!({"Pet": pet("Cat")})]);
}

#[test]
fn enums_and_structs() {
    check("Color", "Color.Green", json!("Green"), &[json!(1)], &[json!("Red"), json!(0)]);
    let both = "Access.Read | Access.Write";
    check("Access", both, json!("Read|Write"), &[json!("Write | Read"), json!(3)], &[json!("Read")]);
    let (sent, by_number) = (json!({"X": 2, "Tint": "Red"}), json!({"Tint": 0, "X": 2}));
    check("Point", "new Point { X = 2 }", sent, &[by_number], &[json!({"X": 2})]);
}

#[test]
fn collections() {
    check("Sequence<int>", "new Sequence<int>(2, 1)", json!([2, 1]), &[], &[json!([1, 2])]);
    let refused = [json!([1, 1]), json!([1, 2, 2])];
    check("Set<int>", "new Set<int>(2, 1)", json!([1, 2]), &[json!([2, 1])], &refused);
    let map = r#"new Map<string,int>().Add("a", 1).Add("b", 2)"#;
    let (turned, wrong) = (json!([["b", 2], ["a", 1]]), json!([["a", 2], ["b", 1]]));
    check("Map<string,int>", map, json!([["a", 1], ["b", 2]]), &[turned], &[wrong]);
}

#[test]
fn dates_and_guids() {
    let date = "new DateTime(2024, 2, 29, 12, 0, 10)";
    let (sent, short) = (json!("2024-02-29T12:00:10.0000000"), json!("2024-02-29T12:00:10"));
    check("DateTime", date, sent, &[short], &[json!("2024-02-29T12:00:10.1")]);
    let span = "new TimeSpan(1, 10, 0, 0)";
    check("TimeSpan", span, json!("1.10:00:00"), &[], &[json!("1.01:00:00")]);
    let guid = "0f8fad5b-d9cb-469f-a165-70867728950e";
    check("Guid", &format!("new Guid(\"{guid}\")"), json!(guid), &[json!(guid.to_uppercase())], &[]);
}

#[test]
fn objects_are_bound_at_first_sight_and_never_shared() {
    let machine = machine(
        "public class Door {
            static int count;
            bool due;
            [Rule(Action = \"new this.Door()\")] public Door() { Condition.IsTrue(count++ < 2); }
            [Rule] public void Knock() { due = true; }
            [Rule] public void Opened() { Condition.IsTrue(due); due = false; }
        }",
        "action abstract Door(); action abstract void Door.Knock();
         action abstract event void Door.Opened();",
        "(new Door(); new Door(); (Knock; Opened)*) || P",
    );
    let doors = |step: u64, answering: Option<u64>| {
        system(move |last: &mut u64, call, events| {
            if call.action == "Door.Door" {
                *last += step;
                return Ok(Reply::value(json!({"id": last})));
            }
            let mut opened = call.clone();
            opened.action = "Door.Opened".into();
            opened.target = answering.map(|id| json!({"id": id})).or(opened.target);
            events.push(opened);
            Ok(Reply::void())
        })
    };
    both_ways(&machine, &mut doors(7, None)).iter().for_each(assert_passed);
    let shared = failure(&offline(&machine, &mut doors(0, None))).to_string();
    assert!(shared.contains(r#"{"id":0} already stands for Door#0"#), "{shared}");
    let confused = failure(&offline(&machine, &mut doors(7, Some(7)))).to_string();
    assert!(confused.contains(r#"Door#1 is {"id":14}"#), "{confused}");
}

fn sessions() -> Machine {
    machine(
        "public enum Mode { Plain, Signed, Sealed }
         static class Model {
            static int phase, ticket;
            static Mode mode;
            [AcceptingStateCondition] static bool Closed => phase == 0;
            [Rule] static void Connect() { Condition.IsTrue(phase == 0); phase = 1; }
            [Rule] static void Granted(int id, Mode chosen) {
                Condition.IsTrue(phase == 1 && id > 0);
                ticket = id; mode = chosen; phase = 2;
            }
            [Rule] static void Sign() { Condition.IsTrue(phase == 2 && mode != Mode.Plain); phase = 3; }
            [Rule] static void Send() { Condition.IsTrue(phase == 2 && mode == Mode.Plain); phase = 3; }
            [Rule] static void Ended(int id) {
                Condition.IsTrue(phase == 3 && id == ticket);
                phase = ticket = 0; mode = Mode.Plain;
            }
         }",
        "action abstract static void S.Connect(); action abstract static void S.Sign();
         action abstract static void S.Send();
         action abstract event static void S.Granted(int id, Mode chosen);
         action abstract event static void S.Ended(int id);
         switch KeepOutputParametersUnexpanded = true;",
        "P",
    )
}

#[test]
fn an_observed_value_is_bound_and_picks_the_branch() {
    let server = |mut ticket: i32, slip: i32| {
        system(move |(), call, events| {
            if call.action == "S.Connect" {
                ticket += 1;
                let mode = ["Plain", "Signed", "Sealed"][ticket.rem_euclid(3) as usize];
                events.raise("S.Granted", [json!(ticket), json!(mode)]);
            } else {
                assert_eq!(call.action == "S.Send", ticket % 3 == 0, "a call for another mode");
                events.raise("S.Ended", [json!(ticket + slip)]);
            }
            Ok(Reply::void())
        })
    };
    let machine = sessions();
    for report in both_ways(&machine, &mut server(1_000, 0)) {
        assert_passed(&report);
        assert_eq!(report.coverage.steps_covered, report.coverage.steps);
    }
    for report in both_ways(&machine, &mut server(1_000, 1)) {
        assert!(failure(&report).observed().starts_with("event S.Ended"));
    }
    for report in both_ways(&machine, &mut server(-1_000, 0)) {
        assert!(failure(&report).observed().starts_with("event S.Granted"));
    }
}
