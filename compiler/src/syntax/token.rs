//! The tokens of C# and Cord.

use logos::Logos;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// For an opening bracket, the position of the token that closes it; else 0.
    pub partner: u32,
}

macro_rules! kinds {
    (keywords { $($keyword:ident $word:tt)* } punctuation { $($mark:ident $text:tt)* }) => {
        /// A `>` always stands alone, since it may close type arguments; the parser joins `>>=`.
        /// Of comments, literals in quotes and directives, the automaton sees only the opening.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
        #[logos(skip r"[ \t\r\n\x0B\x0C]+")]
        pub enum Kind {
            $(#[token($word)] $keyword,)*
            $(#[token($text)] $mark,)*
            #[regex("@?[A-Za-z_][A-Za-z0-9_]*")]
            Ident,
            #[regex("[0-9][0-9_]*(\\.[0-9][0-9_]*)?([eE][+-][0-9])?[0-9A-Za-z_]*", priority = 3)]
            #[regex("\\.[0-9][0-9_]*([eE][+-][0-9])?[0-9A-Za-z_]*")]
            Number,
            #[token("'")]
            CharLiteral,
            #[regex(r#"(\$*@?|@\$)""#)]
            StringLiteral,
            #[token("//")]
            LineComment,
            #[token("/*")]
            BlockComment,
            #[token("#")]
            Directive,
            /// Cord's `...`.
            Ellipsis,
            /// Cord's `|||`.
            Interleave,
            /// Cord's `|?|`.
            SyncInterleave,
            /// Cord's `{. statements .}` or `(. expression .)`.
            Embedded,
            /// A comment, a literal or embedded code that never ends.
            Unterminated,
            Unknown,
            End,
        }

        impl Kind {
            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|*)
            }

            /// The text of a keyword or of punctuation; else empty.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$keyword => $word,)*
                    $(Self::$mark => $text,)*
                    _ => "",
                }
            }
        }
    };
}

kinds! {
    keywords {
        Abstract "abstract" As "as" Base "base" Bool "bool" Break "break" Byte "byte" Case "case"
        Catch "catch" Char "char" Checked "checked" Class "class" Const "const" Continue "continue"
        Decimal "decimal" Default "default" Delegate "delegate" Do "do" Double "double" Else "else"
        Enum "enum" Event "event" Explicit "explicit" Extern "extern" False "false"
        Finally "finally" Fixed "fixed" Float "float" For "for" Foreach "foreach" Goto "goto"
        If "if" Implicit "implicit" In "in" Int "int" Interface "interface" Internal "internal"
        Is "is" Lock "lock" Long "long" Namespace "namespace" New "new" Null "null" Object "object"
        Operator "operator" Out "out" Override "override" Params "params" Private "private"
        Protected "protected" Public "public" Readonly "readonly" Ref "ref" Return "return"
        Sbyte "sbyte" Sealed "sealed" Short "short" Sizeof "sizeof" Stackalloc "stackalloc"
        Static "static" String "string" Struct "struct" Switch "switch" This "this" Throw "throw"
        True "true" Try "try" Typeof "typeof" Uint "uint" Ulong "ulong" Unchecked "unchecked"
        Unsafe "unsafe" Ushort "ushort" Using "using" Virtual "virtual" Void "void"
        Volatile "volatile" While "while"
    }
    punctuation {
        LBrace "{" RBrace "}" LParen "(" RParen ")" LBracket "[" RBracket "]" Dot "." DotDot ".."
        Comma "," Colon ":" ColonColon "::" Semicolon ";" Plus "+" Minus "-" Star "*" Slash "/"
        Percent "%" Amp "&" Pipe "|" Caret "^" Bang "!" Tilde "~" Eq "=" Lt "<" Gt ">" Question "?"
        QuestionQuestion "??" PlusPlus "++" MinusMinus "--" AmpAmp "&&" PipePipe "||" Arrow "->"
        FatArrow "=>" EqEq "==" BangEq "!=" LtEq "<=" LtLt "<<" PlusEq "+=" MinusEq "-=" StarEq "*="
        SlashEq "/=" PercentEq "%=" AmpEq "&=" PipeEq "|=" CaretEq "^=" LtLtEq "<<="
        QuestionQuestionEq "??="
    }
}
