//! Mutations of text by whole tokens.

use super::Dice;

/// What is awkward in any language.
const ODD: &str = "\" ' \\ \\u é \u{feff} \u{fffd} \u{1f600} \0 \r \n 0 -1 0x 1e 2147483647 4294967296 18446744073709551616";

/// Makes up to three edits. New tokens come from the text itself, and from `words`, which spaces
/// separate.
pub fn text(input: &[u8], words: &str, dice: &mut Dice) -> Vec<u8> {
    let text = String::from_utf8_lossy(input);
    let original = tokens(&text);
    let [odd, words] = [ODD, words].map(|list| list.split(' ').collect::<Vec<_>>());
    let mut tokens = original.clone();
    for _ in 0..dice.pick(&[1, 1, 1, 2, 3]) {
        let (near, from) = (dice.below(tokens.len()), dice.below(original.len()));
        let at = (near..tokens.len()).find(|&at| !tokens[at].trim().is_empty()).unwrap_or(near);
        let length = 1 + dice.below(8);
        match dice.below(16) {
            0..6 => tokens[at] = alike(tokens[at], &original, dice),
            6..9 => tokens[at] = alike(tokens[at], &words, dice),
            9 => _ = tokens.drain(at..(at + length).min(tokens.len() - 1)),
            10 => tokens.insert(at, dice.pick(&odd)),
            11 => _ = tokens.splice(at..at, [" ", dice.pick(&words), " "]),
            12 => _ = tokens.splice(at..at, original[from..].iter().take(length).copied()),
            13 => tokens[at] = dice.pick(&words),
            _ => {
                let lines: Vec<_> = text.split_inclusive('\n').chain([""]).collect();
                let line_start = (at..tokens.len()).find(|&at| tokens[at] == "\n").map_or(at, |end| end + 1);
                tokens.insert(line_start, dice.pick(&lines));
            }
        }
    }
    tokens.concat().into_bytes()
}

/// Changes a few bytes.
pub fn bytes(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for _ in 0..=dice.below(4) {
        let (at, byte) = (dice.below(bytes.len() + 1), dice.below(256) as u8);
        bytes.splice(at..bytes.len().min(at + 1), [byte]);
    }
    bytes
}

/// A token of the same sort mostly still parses, and so reaches the later stages.
fn alike<'a>(token: &'a str, choices: &[&'a str], dice: &mut Dice) -> &'a str {
    let (before, after) = choices.split_at(dice.below(choices.len()));
    after.iter().chain(before).find(|choice| sort(choice) == sort(token)).unwrap_or(&token)
}

/// Words, runs of spaces, and single other characters. There is at least one.
fn tokens(text: &str) -> Vec<&str> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let mut start = 0;
    let chunks = text.as_bytes().chunk_by(|a, b| (is_in_word(a) && is_in_word(b)) || [*a, *b] == *b"  ");
    let token = |chunk: &[u8]| {
        start += chunk.len();
        &text[start - chunk.len()..start]
    };
    chunks.map(token).chain([""]).collect()
}

fn sort(token: &str) -> Option<[bool; 4]> {
    let first = token.chars().next()?;
    Some([first.is_uppercase(), first.is_lowercase(), first.is_numeric(), "+-*/%&|^<>".contains(first)])
}
