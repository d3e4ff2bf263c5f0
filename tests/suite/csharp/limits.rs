//! Long but ordinary code compiles, and code that would expand without end is refused.

use mvm::{Engine, Model};
use mvm_tests::ok;

use super::{messages, result};

fn running(members: &str, body: &str) -> String {
    format!("class Test {{ {members} public static object Run() {{ {body} }} }}")
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn expressions_of_three_thousand_terms_compile() {
    let chain = |first: &str, next: &str| {
        running("static int n = 1;", &format!("return {first}{};", next.repeat(2999)))
    };
    assert_eq!(result(&chain("n", " + n")), "3000");
    assert_eq!(result(&chain("1", " + 1")), "3000");
    assert_eq!(result(&chain("n > 0", " && n > 0")), "True");
    assert_eq!(result(&chain("\"\"", " + n")).len(), 2999);
    assert_eq!(result(&chain("\"a\"", ".ToString()")), "a");
    let choices = numbered(3000, |at| format!("n == {at} ? {at} : "));
    assert_eq!(result(&running("static int n = 2999;", &format!("return {choices} -1;"))), "2999");
}

#[test]
fn long_chains_of_statements_and_declarations_compile() {
    let branches = numbered(3000, |at| format!("if (n == {at}) return {at}; else "));
    assert_eq!(result(&running("static int n = 2999;", &format!("{branches} return -1;"))), "2999");
    let constants = numbered(3000, |at| format!("const int C{at} = C{} + 1; ", at + 1));
    assert_eq!(result(&running(&format!("{constants} const int C3000 = 0;"), "return C0;")), "3000");
    let members = numbered(3000, |at| format!("M{at}, "));
    assert_eq!(result(&running(&format!("enum E {{ {members} }}"), "return (int)E.M2999;")), "2999");
}

#[test]
fn nested_lambdas_compile_in_time() {
    let depth = 25;
    let nested = numbered(depth, |at| format!("items.Select(x{at} => ")) + "x0" + &").First()".repeat(depth);
    assert_eq!(result(&running("static int[] items = { 7 };", &format!("return {nested};"))), "7");
}

#[test]
fn generics_that_expand_without_end_are_refused() {
    let expansions = [
        ("class B<T> { } static int F<T>() => F<B<T>>();", "return F<int>();"),
        ("class B<T, U> { } static int F<T>() => F<B<T, T>>();", "return F<int>();"),
        ("class B<T> { } static int F<T>() => F<B<T>>() + F<T[]>();", "return F<int>();"),
        ("class B<T> { public override string ToString() => \"\" + new B<B<T>>(); }", "return new B<int>();"),
        ("struct B<T> { B<B<T>> inner; }", "return new B<int>();"),
    ];
    for (members, body) in expansions {
        let messages = messages(&running(members, body));
        assert!(
            messages.len() == 1 && messages[0].ends_with("grow without end here"),
            "{members}: {messages:?}"
        );
    }
}

#[test]
fn a_class_may_mention_ever_larger_forms_of_itself() {
    let members = "interface I<in T> { } class B<T> : I<I<B<B<T>>>> { public B<B<T>> Next; }";
    assert_eq!(
        result(&running(members, "var b = new B<int>(); return b.Next == null && !(b is I<B<int>>);")),
        "True"
    );
}

#[test]
fn a_struct_that_contains_itself_or_is_huge_is_refused() {
    let cyclic = running("struct A { B b; } struct B { A? a; }", "return new A();");
    assert_eq!(messages(&cyclic), ["the struct `Test.A` contains itself"]);
    let doubling =
        numbered(40, |at| format!("struct S{at} {{ S{} a, b; }} ", at + 1)) + "struct S40 { int n; }";
    assert!(
        messages(&running(&doubling, "return new S0();"))[0]
            .starts_with("a struct can have at most 4096 fields")
    );
}

#[test]
fn types_that_double_in_each_statement_are_refused() {
    let doubling = numbered(60, |at| format!("var v{} = (v{at}, v{at}); ", at + 1));
    let members = format!("static object F<T>(T v0) {{ {doubling} return v60; }}");
    assert_eq!(messages(&running(&members, "return F(1);")), ["the type of this expression is too large"]);
}

#[test]
fn a_very_long_line_of_base_classes_is_refused() {
    let classes = |count: usize| {
        numbered(count, |at| format!("class C{at} : C{} {{ }} ", at + 1))
            + &format!("class C{count} {{ public int N = 1; }}")
    };
    assert_eq!(result(&running(&classes(100), "return new C0().N;")), "1");
    assert!(
        messages(&running(&classes(1000), "return new C0().N;"))[0].ends_with("has more than 256 base types")
    );
}

#[test]
fn what_doubles_in_each_line_is_refused() {
    let lines = |line: &str| {
        numbered(40, |at| line.replace('#', &at.to_string()).replace('§', &(at + 1).to_string()))
    };
    for (line, last, body, expected) in [
        ("const string C# = C§ + C§;", "const string C40 = \"ab\";", "return C0;", "characters"),
        ("const decimal C# = C§ + C§;", "const decimal C40 = 1;", "return C0;", "too many others"),
        (
            "static int F#(int n = F§() + F§()) => n;",
            "static int F40() => 1;",
            "return F0();",
            "too many others",
        ),
        ("struct S# { S§ a, b; }", "struct S40 { }", "return new S0();", "inner structs included"),
        (
            "static int F#<T>() => F§<T[]>() + F§<B<T>>();",
            "class B<T> { } static int F40<T>() => 1;",
            "return F0<int>();",
            "different type arguments",
        ),
    ] {
        let messages = messages(&running(&(lines(line) + last), body));
        assert!(messages[0].ends_with(expected), "{line}: {messages:?}");
    }
}

#[test]
fn values_that_depend_on_themselves_are_refused() {
    for members in [
        "const int X = Y, Y = X;",
        "const decimal X = X + 1;",
        "static int F(int n = F()) => n; static int X => F();",
    ] {
        assert!(messages(&running(members, "return X;"))[0].contains("depends on itself"), "{members}");
    }
}

#[test]
fn long_paths_of_members_do_not_overflow_the_stack() {
    let cyclic = running(
        "struct S { public S s; public int n; } static S v;",
        &format!("return v{}.n += 1;", ".s".repeat(20_000)),
    );
    assert_eq!(messages(&cyclic), ["the struct `Test.S` contains itself"]);
    let pattern = running("Test a;", &format!("return new Test() is {{ {}a: null }};", "a.".repeat(100_000)));
    assert_eq!(messages(&pattern), ["this is nested more than 256 levels deep"]);
}

#[test]
fn a_host_can_allow_deeper_nesting() {
    let nested =
        |open: &str, inner: &str, close: &str| [open.repeat(4000), inner.into(), close.repeat(4000)].concat();
    for (members, body) in [
        (String::new(), format!("return {};", nested("(", "1", ")"))),
        (String::new(), nested("{", "return 1;", "}")),
        (nested("class A { class B { } ", "", "}"), "return 1;".into()),
        (
            "class B<T> { } static int F<T>(B<T> b) => 1;".into(),
            format!("return F(default({}));", nested("B<", "int", ">")),
        ),
    ] {
        let source = running(&members, &body);
        assert!(messages(&source)[0].contains("nested more than 256"));
        let model = ok(Model::builder().text("Test.cs", source).max_nesting(4096).build());
        assert_eq!(ok(model.eval("Test.Run()")), "1");
    }
}

#[test]
fn a_chain_of_300_000_objects_is_an_ordinary_state() {
    let csharp = "class Link { public Link Next; } static class M { static Link head;
        [Microsoft.Modeling.Rule] static void Build() { head = null; for (int i = 0; i < 300000; i++) head = new Link { Next = head }; } }";
    let cord =
        "config C { action abstract static void S.Build(); } machine P() : C { construct model program }";
    for engine in [Engine::Interp, Engine::Jit] {
        let model = ok(Model::builder().text("M.cs", csharp).text("C.cord", cord).engine(engine).build());
        let counts = ok(ok(model.machine("P")).graph()).counts();
        assert_eq!((counts.states, counts.transitions), (2, 2));
    }
}
