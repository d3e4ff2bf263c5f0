//! Commands for the user to copy into a shell.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// What this platform calls Python 3.
pub(super) const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The options that change what a model is, and so go with it into another command.
const MODEL_OPTIONS: [&str; 3] = ["--source", "--switch", "--now"];
const ADAPTER_OPTIONS: [&str; 3] = ["--seed", "--reply-timeout", "--max-message"];

pub(super) fn view_command(model: &Path, machine: &str) -> String {
    format!("mvm view {} -m {machine}{}", word(model), given(&MODEL_OPTIONS))
}

pub(super) fn replay_command(model: &Path, machine: &str, trace: &Path, adapter: &[OsString]) -> String {
    let options = given(&[&MODEL_OPTIONS[..], &ADAPTER_OPTIONS].concat());
    let adapter = Vec::from_iter(adapter.iter().map(word)).join(" ");
    format!("mvm replay {} -m {machine} {}{options} -- {adapter}", word(model), word(trace))
}

/// Those of `options` that this process was given, with their values, each after a space.
fn given(options: &[&str]) -> String {
    let arguments = std::env::args_os().map(|it| it.to_string_lossy().into_owned());
    let mut arguments = arguments.take_while(|it| it != "--");
    let mut text = String::new();
    while let Some(argument) = arguments.next() {
        if options.contains(&argument.split('=').next().unwrap_or_default()) {
            let value = if argument.contains('=') { None } else { arguments.next() };
            text.extend([argument].into_iter().chain(value).map(|it| format!(" {}", word(it))));
        }
    }
    text
}

/// A word as the platform's shell takes it literally.
pub(super) fn word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+".contains(c) || (cfg!(windows) && c == '\\');
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else if cfg!(windows) {
        windows_quoted(&text)
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Double quotes suit both `cmd` and PowerShell, unless one of them gives the text a meaning.
/// PowerShell then decides, for which typographic quotes are quotes too.
fn windows_quoted(text: &str) -> String {
    if !text.contains(['"', '“', '”', '„', '$', '`', '%', '!']) && !text.ends_with('\\') {
        return format!("\"{text}\"");
    }
    let doubled = |text: String, quote| text.replace(quote, &format!("{quote}{quote}"));
    format!("'{}'", "'‘’‚‛".chars().fold(text.into(), doubled))
}
