//! Draws a diagnostic with its source lines.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Problem, Severity};
use crate::source::{SourceMap, Span};

pub(super) fn render(problem: &Problem, sources: &SourceMap, styled: bool) -> String {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let primary = problem.span.and_then(|span| snippet(sources, span, None));
    let related = problem.related.iter();
    let group = Group::with_title(level.primary_title(&problem.message))
        .elements(primary)
        .elements(related.filter_map(|(span, label)| snippet(sources, *span, Some(label))))
        .elements(problem.help.iter().map(|help| Level::HELP.message(help)));
    let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

/// The first line of `span`, underlined. Only a related place has a label.
fn snippet<'a>(
    sources: &'a SourceMap,
    span: Span,
    label: Option<&'a str>,
) -> Option<Snippet<'a, Annotation<'a>>> {
    let file = sources.file(span.file)?;
    let line = file.line_of(span.start);
    let range = file.line_range(line);
    let text = &file.text()[range.clone()];
    let column = |offset: u32| text.floor_char_boundary((offset as usize).saturating_sub(range.start));
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let underline = kind.span(column(span.start)..column(span.end.max(span.start)));
    Some(
        Snippet::source(text)
            .path(file.path().to_string_lossy())
            .line_start(line + 1)
            .annotation(underline.label(label)),
    )
}
