//! A project file as a tree of elements that know their places.

use std::path::Path;
use std::rc::Rc;

use roxmltree::{Document, Node};

use crate::diagnostic::Diagnostic;
use crate::project::Result;
use crate::source::{FileId, Span};
use crate::syntax::{MAX_NESTING, with_stack};

pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Rc<Element>>,
    pub file: Rc<Path>,
    pub span: Span,
}

impl Element {
    pub fn parse(text: &str, path: &Path, file: FileId) -> Result<Rc<Self>> {
        Ok(Self::of(document(text, file)?.root_element(), &path.into(), file))
    }

    fn of(node: Node<'_, '_>, path: &Rc<Path>, file: FileId) -> Rc<Self> {
        let texts = node.children().filter(Node::is_text).filter_map(|child| child.text());
        let children = node.children().filter(Node::is_element);
        Rc::new(Self {
            name: node.tag_name().name().to_owned(),
            attributes: node.attributes().map(|it| (it.name().to_owned(), it.value().to_owned())).collect(),
            text: texts.collect::<String>().trim().to_owned(),
            children: with_stack(|| children.map(|child| Self::of(child, path, file)).collect()),
            file: path.clone(),
            span: Span { file, start: node.range().start as u32, end: node.range().end as u32 },
        })
    }

    /// Empty if it is absent.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(found, _)| found == name).map_or("", |(_, value)| value)
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// The first element, of this one and those inside it, that passes `test`.
    pub fn find(&self, test: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        match test(self) {
            true => Some(self),
            false => with_stack(|| self.children.iter().find_map(|child| child.find(test))),
        }
    }
}

fn document(text: &str, file: FileId) -> Result<Document<'_>> {
    let at = |offset: usize| Span { file, start: offset as u32, end: offset as u32 };
    // The XML parser recurses on elements.
    let mut depth = 0u32;
    for (offset, _) in text.match_indices('<') {
        let tag = text[offset + 1..].split(['<', '>']).next().unwrap_or_default();
        match tag.as_bytes() {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth < MAX_NESTING => depth += 1,
            _ => {
                return Err(Diagnostic::error(
                    at(offset),
                    format!("this is nested more than {MAX_NESTING} levels deep"),
                ));
            }
        }
    }
    with_stack(|| Document::parse(text)).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
        let column = text[line_start..].char_indices().nth(error.pos().col as usize - 1);
        let offset = column.map_or(text.len(), |(offset, _)| line_start + offset);
        Diagnostic::error(at(offset), format!("this project file is not valid XML: {error}"))
    })
}
