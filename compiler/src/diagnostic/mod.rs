//! Errors and warnings as data, rendered last.

mod render;

use std::fmt;

use crate::source::{Location, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Worth knowing about a program that is right as it stands.
    Note,
}

/// One problem in the input. It is one pointer wide, so `Result<T, Diagnostic>` stays small.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Problem>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Problem {
    severity: Severity,
    message: String,
    span: Option<Span>,
    related: Vec<(Span, String)>,
    help: Vec<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Option<Span>, message: impl Into<String>) -> Self {
        Self(Box::new(Problem {
            severity,
            message: message.into(),
            span,
            related: Vec::new(),
            help: Vec::new(),
        }))
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, Some(span), message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, Some(span), message)
    }

    /// An error that no place in a source causes, such as a missing file.
    pub fn unlocated(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, None, message)
    }

    /// Points at a second place, such as an earlier declaration.
    #[must_use]
    pub fn with_related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.related.push((span, label.into()));
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds "did you mean" if one of `candidates` is spelt nearly like `name`.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, name: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match closest(name, candidates) {
            Some(best) => self.with_help(format!("did you mean `{best}`?")),
            None => self,
        }
    }

    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    #[must_use]
    pub fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn help(&self) -> &[String] {
        &self.0.help
    }

    pub fn location(&self, sources: &SourceMap) -> Option<Location> {
        sources.locate(self.0.span?)
    }

    /// The message with its source lines, as rustc prints one; `styled` adds terminal colours.
    pub fn render(&self, sources: &SourceMap, styled: bool) -> String {
        render::render(&self.0, sources, styled)
    }
}

/// The candidate that is spelt most like `name`, if any is near. Ties go to the first in the alphabet.
pub fn closest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let wanted = name.to_lowercase();
    let tolerance = (wanted.len() / 3).clamp(1, 8);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let candidate = candidate.as_ref();
            if candidate == name || candidate.len().abs_diff(name.len()) > tolerance {
                return None;
            }
            let distance = strsim::osa_distance(&wanted, &candidate.to_lowercase());
            (distance <= tolerance && distance < wanted.len()).then(|| (distance, candidate.to_owned()))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// Diagnostics together with the sources that they point into. Prints them all, without colour.
#[derive(Clone, Default)]
pub struct Report {
    pub sources: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// More diagnostics than this are counted, not shown.
    const MOST_RENDERED: usize = 50;

    /// Drops repeats, and orders the rest by place, warnings first so that errors stay on screen.
    pub fn new(sources: SourceMap, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let unique: indexmap::IndexSet<Diagnostic> = diagnostics.into_iter().collect();
        let mut diagnostics: Vec<Diagnostic> = unique.into_iter().collect();
        diagnostics.sort_by_key(|d| (d.is_error(), d.span().map(|span| (span.file, span.start))));
        Self { sources, diagnostics }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn render(&self, styled: bool) -> String {
        let mut parts = Vec::new();
        for (severity, noun) in
            [(Severity::Note, "notes"), (Severity::Warning, "warnings"), (Severity::Error, "errors")]
        {
            let mut matching = self.diagnostics.iter().filter(|d| d.severity() == severity);
            let shown = matching.by_ref().take(Self::MOST_RENDERED);
            parts.extend(shown.map(|d| d.render(&self.sources, styled)));
            match matching.count() {
                0 => {}
                hidden => parts.push(format!("... and {hidden} more {noun}")),
            }
        }
        parts.join("\n\n")
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(SourceMap::default(), [diagnostic])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}
