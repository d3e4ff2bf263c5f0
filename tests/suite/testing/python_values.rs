//! `mvm_adapter.py` converts each kind of value both ways, for `mvm test` and for pytest.

use super::{has_pytest, project, pytest, test_project};
use crate::cli::mvm;

/// A type and a value of the model, in the order of the fixture's `VALUES`.
const VALUES: [(&str, &str); 19] = [
    ("double", "double.NegativeInfinity"),
    ("ulong", "ulong.MaxValue"),
    ("decimal", "1m / 3"),
    ("decimal", "1200m"),
    ("string", r#""\udc00 😀""#),
    ("Color", "Color.Green"),
    ("Access", "Access.Read | Access.Write"),
    ("Access", "(Access)0"),
    ("Point", "new Point { X = 2, Tint = Color.Green }"),
    ("byte[]", "new byte[] { 0, 255 }"),
    ("Sequence<int>", "new Sequence<int>(2, 1)"),
    ("Set<Color>", "new Set<Color>(Color.Red, Color.Green)"),
    ("Map<string,int>", r#"new Map<string,int>().Add("a", 1)"#),
    ("Map<int,Point>", "new Map<int,Point>().Add(1, new Point())"),
    ("Map<int,int>", "new Map<int,int>()"),
    ("DateTime", "new DateTime(2024, 2, 29, 1, 2, 3, 450, DateTimeKind.Utc)"),
    ("TimeSpan", "-new TimeSpan(1, 2, 3, 4, 500)"),
    ("Guid", r#"new Guid("0f8fad5b-d9cb-469f-a165-70867728950e")"#),
    ("Shape", "new Circle(3)"),
];

#[test]
fn each_kind_of_value_is_converted() {
    let (mut rules, mut clauses) = (String::new(), String::new());
    for (number, (ty, value)) in VALUES.iter().enumerate() {
        rules += &format!(
            "static {ty}[] Only{number} => new {ty}[] {{ {value} }};
             [Rule] static {ty} Echo{number}([Domain(\"Only{number}\")] {ty} value) => value;"
        );
        clauses += &format!("action abstract static {ty} S.Echo{number}({ty} value);");
    }
    let rules = format!(
        "public enum Color {{ Red, Green }}
         [Flags] public enum Access {{ Read = 1, Write = 2 }}
         public struct Point {{ public int X; public Color Tint; }}
         public abstract record Shape;
         public record Circle(int Radius) : Shape;
         public class Door {{ }}
         static class Model {{
            {rules}
            static Door door;
            [Rule] static Door Build() {{ Condition.IsNull(door); return door = new Door(); }}
            [Rule] static bool IsMine(Door it) => it != null;
         }}"
    );
    clauses += "action abstract static Door S.Build(); action abstract static bool S.IsMine(Door it);";
    let folder = project(&rules, &clauses, include_str!("fixtures/every_value.py"));
    let generated = mvm(&folder, &["generate", ".", "--lang=python", "--adapter", "--out=."]);
    assert_eq!(generated.code, 0, "{generated:?}");
    let output = test_project(&folder, &[]);
    assert_eq!(output.code, 0, "{output:?}");
    if has_pytest() {
        let output = pytest(&folder, ".", ["PYTHONUTF8", "1"]);
        assert!(output.code == 0 && !output.stdout.contains("skipped"), "{output:?}");
    }
}
