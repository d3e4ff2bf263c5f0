//! Turns a model's texts into the strings and identifiers of generated code.

use std::collections::HashSet;

use crate::graph::{Action, ActionKind};

/// A string literal of C# or Python: JSON's, with the line ends that only C# knows escaped too.
pub(super) fn quoted(text: &str) -> String {
    let literal = serde_json::Value::from(text).to_string();
    ['\u{85}', '\u{2028}', '\u{2029}']
        .iter()
        .fold(literal, |literal, &end| literal.replace(end, &format!("\\u{:04x}", end as u32)))
}

/// `text` with all that cannot stand in an identifier replaced.
pub(super) fn identifier(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_alphanumeric(), "_");
    match name.starts_with(|c: char| !c.is_numeric()) {
        true => name,
        false => format!("_{name}"),
    }
}

pub(super) fn snake_case(text: &str) -> String {
    let letters: Vec<char> = identifier(text).chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| letters[index]);
        let ends_acronym = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = before.is_some_and(|it| it != '_' && (!it.is_uppercase() || ends_acronym));
        if letter.is_uppercase() && starts_word {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

/// Hands out names that differ from each other and from reserved words.
pub(super) struct Names(HashSet<String>);

impl Names {
    pub(super) fn avoiding(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(String::from).collect())
    }

    pub(super) fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{wish}_{number}");
        }
        name
    }

    /// A snake-case method for an action; an event's is called `raise_...`.
    pub(super) fn method_for(&mut self, action: &Action) -> String {
        let member = snake_case(&action.member);
        self.fresh(&match action.kind {
            ActionKind::Method => member,
            ActionKind::Constructor => format!("new_{member}"),
            ActionKind::Event => format!("raise_{member}"),
        })
    }
}
