//! Opens a page in the user's browser.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A browser that has not failed by then is taken to work.
const TRIAL: Duration = Duration::from_millis(500);

/// Tries the commands that `BROWSER` lists, or else the system's own. False if none starts.
pub(super) fn open(page: &Path) -> bool {
    let Ok(page) = std::path::absolute(page) else {
        return false;
    };
    let listed = env::var_os("BROWSER").filter(|list| !list.is_empty());
    let Some(list) = listed.or_else(|| usual_opener().map(OsString::from)) else {
        return false;
    };
    let entries = Vec::from_iter(env::split_paths(&list));
    entries.iter().enumerate().any(|(position, entry)| {
        let is_last = position + 1 == entries.len();
        start(entry, &page).is_some_and(|browser| is_last || keeps_working(browser))
    })
}

fn usual_opener() -> Option<&'static str> {
    if cfg!(windows) {
        Some("explorer")
    } else if cfg!(target_os = "macos") {
        Some("open")
    } else {
        (["DISPLAY", "WAYLAND_DISPLAY"].map(env::var_os) != [None, None]).then_some("xdg-open")
    }
}

/// No shell is involved, so the page's path stays one argument whatever it holds.
fn start(entry: &Path, page: &Path) -> Option<Child> {
    let (program, arguments) = match entry.is_file() {
        true => (entry.to_owned(), Vec::new()),
        false => {
            let mut words = words(&entry.to_string_lossy()).into_iter();
            (words.next()?.into(), words.collect())
        }
    };
    let mut command = Command::new(program);
    for argument in &arguments {
        let around = Vec::from_iter(argument.split("%s").map(OsString::from));
        command.arg(around.join(page.as_os_str()));
    }
    if !arguments.iter().any(|argument| argument.contains("%s")) {
        // Explorer parts its arguments at each comma outside quotes, and no path holds a quote.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(&mut command, format!("\"{}\"", page.display()));
        #[cfg(not(windows))]
        command.arg(page);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

/// Parts a command at the blanks that are outside quotes.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in command.chars() {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            None if c.is_whitespace() => words.push(String::new()),
            Some(open) if c == open => quote = None,
            _ => words.last_mut().expect("it starts with one").push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn keeps_working(mut browser: Child) -> bool {
    let start = Instant::now();
    while start.elapsed() < TRIAL {
        if let Ok(Some(status)) = browser.try_wait() {
            return status.success();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}
