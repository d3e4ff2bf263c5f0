//! Text for XML documents.

use std::fmt::{self, Display, Formatter};

/// Text that is safe in an element and in a quoted attribute. A character that XML cannot hold at
/// all is spelled as in C#.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_special = |c| c < ' ' || matches!(c, '<' | '>' | '&' | '"' | '\u{fffe}' | '\u{ffff}');
        let mut done = 0;
        for (position, special) in self.0.match_indices(is_special) {
            f.write_str(&self.0[done..position])?;
            done = position + special.len();
            match special {
                "<" => f.write_str("&lt;")?,
                ">" => f.write_str("&gt;")?,
                "&" => f.write_str("&amp;")?,
                "\"" => f.write_str("&quot;")?,
                "\t" | "\n" | "\r" => write!(f, "&#{};", special.as_bytes()[0])?,
                _ => (special.encode_utf16()).try_for_each(|unit| write!(f, "\\u{unit:04x}"))?,
            }
        }
        f.write_str(&self.0[done..])
    }
}
