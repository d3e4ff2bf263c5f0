//! Finds the parts of a package and streams their elements, within a limit on the unpacked size.

use std::fs::File;
use std::io::{BufReader, Read};

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::RELATIONSHIP;
use crate::graph::{Budget, Stopped};

/// What is wrong with a package.
pub(super) type Problem = Box<dyn std::error::Error>;

pub(super) enum Item<'a> {
    Open(Element<'a>),
    /// The name of the element that ends, and the text at its end.
    Close(&'a str, &'a str),
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.name().0
    }

    pub fn optional(&self, name: &str) -> Result<Option<String>, Problem> {
        Ok(match self.0.try_get_attribute(name)? {
            Some(found) => Some(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned()),
            None => None,
        })
    }

    pub fn required(&self, name: &str) -> Result<String, Problem> {
        let missing = || format!("<{}> has no {name}", self.name()).into();
        self.optional(name)?.ok_or_else(missing)
    }

    pub fn has(&self, name: &str, value: &str) -> Result<bool, Problem> {
        Ok(self.optional(name)?.is_some_and(|found| found == value))
    }
}

pub(super) struct Package<'b> {
    budget: &'b Budget,
    zip: ZipArchive<BufReader<File>>,
}

impl<'b> Package<'b> {
    pub fn open(file: File, limit: u64, budget: &'b Budget) -> Result<Self, Problem> {
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        let mut size = 0u64;
        for index in 0..zip.len() {
            size = size.saturating_add(zip.by_index_raw(index)?.size());
        }
        if size > limit {
            let problem = format!("it unpacks to {size} bytes, and the limit is {limit}");
            return Err(format!("{problem}; --max-unpacked raises it").into());
        }
        Ok(Self { budget, zip })
    }

    /// The part that `source` links to as `kind`. The package itself is the part without a name.
    pub fn linked(&mut self, source: &str, kind: &str) -> Result<Option<String>, Problem> {
        let links = format!("_rels/{source}.rels");
        let mut target = None;
        if self.zip.index_for_name(&links).is_some() {
            self.read(&links, |item| {
                if let Item::Open(link) = item
                    && link.has("Type", &format!("{RELATIONSHIP}{kind}"))?
                {
                    target = Some(link.required("Target")?.trim_start_matches('/').to_owned());
                }
                Ok(())
            })?;
        }
        Ok(target)
    }

    pub fn read(
        &mut self,
        name: &str,
        visit: impl FnMut(Item) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let part = (self.zip.by_name(name)).map_err(|error| format!("{name}: {error}"))?;
        // The limit was checked against the declared size, which need not be true.
        let size = part.size();
        let mut reader = Reader::from_reader(BufReader::new(part.take(size.saturating_add(1))));
        reader.config_mut().expand_empty_elements = true;
        stream(&mut reader, visit, self.budget).map_err(|problem| match problem.is::<Stopped>() {
            true => problem,
            false => format!("{name}, byte {}: {problem}", reader.buffer_position()).into(),
        })
    }
}

fn stream(
    reader: &mut Reader<impl std::io::BufRead>,
    mut visit: impl FnMut(Item) -> Result<(), Problem>,
    budget: &Budget,
) -> Result<(), Problem> {
    let (mut buffer, mut text, mut depth) = (Vec::new(), String::new(), 0usize);
    loop {
        // What is kept of an element is about as large as its text.
        budget.allocate(buffer.len())?;
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(start) => {
                depth += 1;
                text.clear();
                visit(Item::Open(Element(&start)))?;
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visit(Item::Close(end.name().0, &text))?;
                text.clear();
            }
            Event::Text(piece) => text += &piece.xml10_content(),
            Event::CData(piece) => text += &piece.xml10_content(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                Some(character) => text.push(character),
                None => text += resolve_xml_entity(&entity.xml10_content()).ok_or("unknown entity")?,
            },
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err("the part ends inside an element".into()),
            _ => {}
        }
    }
}
