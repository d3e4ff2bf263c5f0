//! Random C# programs that mix arithmetic, control flow, references, exceptions and calls.

use super::Dice;

const NUMBER_TYPES: [&str; 9] = ["int", "int", "long", "uint", "ulong", "byte", "short", "double", "float"];
const FUNCTIONS: usize = 4;

const PROLOGUE: &str = "using System;
struct Pair { public int A; public long B; public void Add(int n) { A += n; B -= A; } }
abstract class Shape { public int Size; public Shape Next; public abstract int Area(); }
class Square : Shape { public override int Area() => Size * Size; }
class Strip : Shape { public override int Area() => 100 / Size; }
static class Program {
    static long trace; static int counter; static Pair shared;
    static int[] cells = new int[5]; static Pair[] pairs = new Pair[3]; static Shape shape = new Square();
    static void Note(long value) { trace = trace * 31 + value; }
    static void Bump(ref int target, int by) { target += by; }
    static Pair Swap(Pair pair, int a, int b, int c, int d) => new Pair { A = (int)pair.B + a - d, B = pair.A + b * c };
    static int Depth(int n) => n <= 0 ? counter : Depth(n - 1) + n;
";

const INT_PLACES: [&str; 10] = [
    "a",
    "a",
    "b",
    "counter",
    "pair.A",
    "shared.A",
    "cells[<index>]",
    "pairs[<index>].A",
    "shape.Size",
    "local.Size",
];

const INT_FORMS: [&str; 12] = [
    "<place>",
    "<place>",
    "<place>++",
    "(<place> = <int>)",
    "shape.Area()",
    "local.Area()",
    "Depth(<int> & 7)",
    "(shape is Strip ? 1 : 0)",
    "Swap(pair, <int>, a, b, <int>).A",
    "new Func<int, int>(n => n + c)(<int>)",
    "\"tiers\"[<index>]",
    "<call>",
];

const STATEMENTS: [&str; 24] = [
    "<place> = <int>;",
    "<place> += <int>;",
    "wide = <long>;",
    "real = <double>;",
    "Note(<long>);",
    "Note((long)<number>);",
    "if (<bool>) <block> else <block>",
    "if (<bool>) <block>",
    "for (int <loop> = 0; <loop> < 3; <loop>++) { a += <loop>; if (<bool>) continue; <block> if (<bool>) break; }",
    "foreach (int <loop> in cells) { b ^= <loop>; <block> }",
    "switch (<int> % 5) { case 0: <block> break; case 1: case -2: <block> break; case 3: return <int>; default: <block> break; }",
    "try <block> catch (ArithmeticException) { Note(1); <block> }",
    "try <block> catch (Exception <loop>) when (<bool>) { Note(<loop>.Message.Length); }",
    "try <block> finally { Note(a); }",
    "if (<bool>) throw new InvalidOperationException(\"thrown\");",
    "if (<bool>) return <int>;",
    "Bump(ref <place>, <int>);",
    "pair.Add(<int>);",
    "pairs[<index>].Add(<int>);",
    "{ Pair <loop> = shared; shared = pair; pair = pairs[<index>]; pairs[1] = <loop>; }",
    "pair = Swap(shared, <int>, 2, a, b);",
    "shape = <bool> ? new Strip { Size = <int>, Next = shape } : shape.Next;",
    "local = new Square { Size = local.Size + <int> };",
    "{ int <loop> = a; a = b; b = <loop>; }",
];

#[derive(Clone, Copy)]
struct Scope {
    /// Functions with lower numbers can be called.
    function: usize,
    depth: usize,
}

/// A program whose `Program.Run()` gives a checksum of all that it computed.
pub fn generate(dice: &mut Dice) -> String {
    let mut text = PROLOGUE.to_owned();
    for function in 0..FUNCTIONS {
        let scope = Scope { function, depth: 0 };
        let body: String = (0..5).map(|_| scope.fill(dice, "<guarded>\n")).collect();
        text += &format!(
            "static int F{function}(int a, int b) {{
                int c = a - b; long wide = b; double real = a; Pair pair = shared; Shape local = new Square();
                {body} Note(wide + pair.B + (long)real); return a ^ b; }}\n"
        );
    }
    let last = FUNCTIONS - 1;
    text + &format!(
        "public static long Run() {{
            for (int i = -2; i < 4; i++)
                try {{ Note(F{last}(i, 3 - i * i)); }} catch (Exception e) {{ Note(e.Message.Length); shape = new Square(); }}
            foreach (Pair pair in pairs) Note(pair.A + pair.B);
            return trace + counter + cells[0] + cells[4] + shared.B; }} }}"
    )
}

impl Scope {
    fn fill(self, dice: &mut Dice, template: &str) -> String {
        let (inner, name) = (Scope { depth: self.depth + 1, ..self }, format!("v{}", dice.below(1 << 30)));
        dice.fill(
            template,
            |dice, hole| {
                if hole == "loop" { Some(name.clone()) } else { inner.hole(dice, hole) }
            },
        )
    }

    fn hole(self, dice: &mut Dice, hole: &str) -> Option<String> {
        let shallow = self.depth < 6;
        let template = match hole {
            "guarded" => dice.pick(&["<block>", "try <block> catch (SystemException) { Note(2); }"]),
            "block" if self.depth < 5 => {
                return Some(format!("{{ {} {} }}", self.statement(dice), self.statement(dice)));
            }
            "block" => "{ a++; }",
            "place" => dice.pick(&INT_PLACES[..if shallow { INT_PLACES.len() } else { 6 }]),
            "index" => dice.pick(&["0", "1", "2", "a & 1", "b & 3", "c"]),
            "call" if self.function > 0 => {
                return Some(self.fill(dice, "F#(<int>, b)").replacen(
                    '#',
                    &dice.below(self.function).to_string(),
                    1,
                ));
            }
            "call" => "c",
            "bool" if shallow => dice.pick(&[
                "<test>",
                "<test>",
                "(<bool> && <bool>)",
                "(<bool> || <bool>)",
                "!<bool>",
                "(<bool> ^ <bool>)",
            ]),
            "bool" | "test" => {
                let (ty, relation) =
                    (dice.pick(&NUMBER_TYPES), dice.pick(&["<", "<=", "==", "!=", ">", ">="]));
                return Some(format!("({} {relation} {})", self.number(dice, ty), self.number(dice, ty)));
            }
            "number" => {
                let ty = dice.pick(&NUMBER_TYPES);
                return Some(self.number(dice, ty));
            }
            ty if NUMBER_TYPES.contains(&ty) => return Some(self.number(dice, ty)),
            _ => return None,
        };
        Some(self.fill(dice, template))
    }

    fn statement(self, dice: &mut Dice) -> String {
        let template = dice.pick(&STATEMENTS);
        self.fill(dice, template)
    }

    /// Never a constant expression, which could fail to compile.
    fn number(self, dice: &mut Dice, ty: &str) -> String {
        let is_float = matches!(ty, "double" | "float");
        let operators: &[_] = if is_float {
            &["+", "-", "*", "/", "%"]
        } else {
            &["+", "-", "*", "/", "%", "&", "|", "^", "+", "-"]
        };
        let (operator, constant) = (
            dice.pick(operators),
            dice.pick(&["1", "2", "3", "7", "16", "100", "65537", "2147483647", "-1", "-5"]),
        );
        let checking = dice.pick(&["unchecked", "unchecked", "unchecked", "checked"]);
        let template = match dice.below(if self.depth < 8 { 10 } else { 2 }) {
            0 => dice.pick(&["a", "b", "c", "wide", "real", "pair.B"]).to_owned(),
            1 => "<place>".to_owned(),
            2 | 3 => dice.pick(&INT_FORMS).to_owned(),
            4 => format!("{checking}(<{ty}> {operator} <{ty}>)"),
            5 | 6 => format!("(<{ty}> {operator} unchecked(({ty})({constant})))"),
            7 if !is_float => format!("(<{ty}> {} (<int>))", dice.pick(&["<<", ">>"])),
            8 => format!("(<bool> ? <{ty}> : <{ty}>)"),
            _ => format!("{checking}(({ty})<number>)"),
        };
        format!("(({ty})({}))", self.fill(dice, &template))
    }
}
