//! The functions that project files commonly call on properties and items.
//!
//! Names come in lower case. Each function gives `None` for a call that mvm cannot evaluate.

use std::cmp::Ordering;
use std::path::Path;

use ahash::AHashSet;

use super::expand::{Expander, MAX_LENGTH};
use super::framework::{Framework, Version};
use super::items::Item;
use super::text::{escape, unescape, with_trailing_slash};
use crate::project::files;

pub enum Outcome {
    Escaped(String),
    Plain(String),
    List(Vec<String>),
}

fn shown(truth: bool) -> String {
    if truth { "True" } else { "False" }.into()
}

fn borrowed(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

impl Outcome {
    pub fn escaped(self) -> String {
        match self {
            Self::Escaped(text) => text,
            Self::Plain(text) => escape(&text),
            Self::List(parts) => parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(";"),
        }
    }

    pub fn call(self, name: &str, arguments: &[String]) -> Option<Self> {
        match (self, name, &borrowed(arguments)[..]) {
            (Self::Escaped(text), ..) => Self::Plain(unescape(&text)).call(name, arguments),
            (Self::Plain(text), "split", [marks]) => {
                Some(Self::List(text.split(|c| marks.contains(c)).map(String::from).collect()))
            }
            (Self::Plain(text), _, arguments) => string_method(&text, name, arguments).map(Self::Plain),
            (Self::List(parts), "[]", [at]) => parts.into_iter().nth(at.parse().ok()?).map(Self::Plain),
            (Self::List(parts), "length", []) => Some(Self::Plain(parts.len().to_string())),
            (Self::List(_), ..) => None,
        }
    }
}

fn string_method(text: &str, name: &str, arguments: &[&str]) -> Option<String> {
    let position = |at: Option<usize>| at.map_or("-1".into(), |at| text[..at].chars().count().to_string());
    let part = |start: &str, length: Option<usize>| {
        let letters: Vec<char> = text.chars().collect();
        let rest = letters.get(start.parse::<usize>().ok()?..)?;
        Some(rest.get(..length.unwrap_or(rest.len()))?.iter().collect::<String>())
    };
    let is_trimmed = |c: char| match arguments {
        [] => c.is_whitespace(),
        marks => marks.iter().any(|marks| marks.contains(c)),
    };
    Some(match (name, arguments) {
        ("contains" | "startswith" | "endswith" | "equals" | "indexof", [other, comparison])
            if comparison.ends_with("IgnoreCase") =>
        {
            string_method(&text.to_lowercase(), name, &[&other.to_lowercase()])?
        }
        ("contains", [other]) => shown(text.contains(other)),
        ("startswith", [other]) => shown(text.starts_with(other)),
        ("endswith", [other]) => shown(text.ends_with(other)),
        ("equals", [other]) => shown(text == *other),
        ("indexof", [other]) => position(text.find(other)),
        ("lastindexof", [other]) => position(text.rfind(other)),
        ("length", []) => position(Some(text.len())),
        ("replace", [old, new]) if !old.is_empty() && text.matches(old).count() * new.len() < MAX_LENGTH => {
            text.replace(old, new)
        }
        ("substring", [start]) => part(start, None)?,
        ("substring", [start, length]) => part(start, Some(length.parse().ok()?))?,
        ("[]", [at]) => part(at, Some(1))?,
        ("tolower" | "tolowerinvariant", []) => text.to_lowercase(),
        ("toupper" | "toupperinvariant", []) => text.to_uppercase(),
        ("tostring", []) => text.into(),
        ("trim", _) => text.trim_matches(is_trimmed).into(),
        ("trimstart", _) => text.trim_start_matches(is_trimmed).into(),
        ("trimend", _) => text.trim_end_matches(is_trimmed).into(),
        _ => return None,
    })
}

pub fn call_static(at: &mut Expander<'_>, class: &str, name: &str, arguments: &[String]) -> Option<Outcome> {
    let (folder, arguments) = (at.project_folder, &borrowed(arguments)[..]);
    let existing = |written| files::existing(&files::join(folder, written));
    Some(Outcome::Plain(match (class, name, arguments) {
        ("msbuild", "unescape", [text]) => return Some(Outcome::Escaped((*text).into())),
        ("msbuild", ..) => msbuild_function(at, name, arguments)?,
        ("system.io.path", ..) => path_function(folder, name, arguments)?,
        ("system.io.file", "exists", [path]) => shown(existing(path).is_some_and(|path| path.is_file())),
        ("system.io.directory", "exists", [path]) => {
            shown(!path.is_empty() && existing(path).is_some_and(|path| path.is_dir()))
        }
        ("system.string", "isnullorempty", [text]) => shown(text.is_empty()),
        ("system.string", "isnullorwhitespace", [text]) => shown(text.trim().is_empty()),
        ("system.string", "copy" | "new" | "concat" | "empty", _) => arguments.concat(),
        ("system.string", "equals", [text, rest @ ..]) => string_method(text, name, rest)?,
        _ => return None,
    }))
}

pub fn path_function(folder: &Path, name: &str, arguments: &[&str]) -> Option<String> {
    let path = arguments.first().map(|path| path.replace('\\', "/")).unwrap_or_default();
    let (directory, file) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    Some(match (name, arguments) {
        ("combine", _) => arguments.iter().fold(String::new(), |path, part| match part {
            _ if part.is_empty() => path,
            _ if part.starts_with('\\') || Path::new(part).has_root() => (*part).into(),
            _ => with_trailing_slash(&path) + part,
        }),
        ("getfullpath", [_]) => {
            let full = files::join(folder, &path).to_string_lossy().into_owned();
            if file.is_empty() { with_trailing_slash(&full) } else { full }
        }
        ("getdirectoryname", [_]) => directory.into(),
        ("getfilename", [_]) => file.into(),
        ("getfilenamewithoutextension", [_]) => stem.into(),
        ("getextension", [_]) => extension.into(),
        ("directoryseparatorchar", []) => "/".into(),
        _ => return None,
    })
}

fn msbuild_function(at: &mut Expander<'_>, name: &str, arguments: &[&str]) -> Option<String> {
    let folder = at.project_folder;
    let normalized =
        || path_function(folder, "getfullpath", &[&path_function(folder, "combine", arguments)?]);
    let above = |start: &Path, name: &str| files::above(start, name).map(|it| it.display().to_string());
    Some(match (name, arguments) {
        ("getpathoffileabove", [file]) => above(at.element.folder(), file).unwrap_or_default(),
        ("getpathoffileabove", [file, start]) => above(&files::join(folder, start), file).unwrap_or_default(),
        ("getdirectorynameoffileabove", [start, file]) => {
            let start = files::join(folder, start);
            let holder = start.ancestors().find(|it| files::existing(&files::join(it, file)).is_some());
            holder.map(|holder| holder.display().to_string()).unwrap_or_default()
        }
        ("normalizepath", _) => normalized()?,
        ("normalizedirectory", _) => with_trailing_slash(&normalized()?),
        ("ensuretrailingslash", [path]) => with_trailing_slash(path),
        ("valueordefault", ["", value] | [value, _]) | ("escape", [value]) => (*value).into(),
        ("isosplatform", [system]) => shown(at.is_on(&system.to_ascii_lowercase().replace("osx", "macos"))),
        ("isosunixlike", []) => shown(!at.is_on("windows")),
        ("gettargetframeworkidentifier", [""]) => String::new(),
        ("gettargetframeworkidentifier", [moniker]) => Framework::parse(moniker)?.identifier().into(),
        ("gettargetframeworkversion", [moniker]) => Framework::parse(moniker)?.version.to_string(),
        ("gettargetplatformidentifier", [moniker]) => Framework::parse(moniker)?.platform().into(),
        ("istargetframeworkcompatible", [consumer, used]) => {
            shown(Framework::parse(consumer)?.can_use(&Framework::parse(used)?))
        }
        (_, [a, b]) => match name.strip_prefix("version") {
            Some(relation) => shown(is_related(relation, Version::parse(a)?.cmp(&Version::parse(b)?))?),
            None => arithmetic(name, a.parse().ok()?, b.parse().ok()?)?.to_string(),
        },
        _ => return None,
    })
}

fn is_related(relation: &str, order: Ordering) -> Option<bool> {
    Some(match relation {
        "equals" => order.is_eq(),
        "notequals" => order.is_ne(),
        "greaterthan" => order.is_gt(),
        "greaterthanorequals" => order.is_ge(),
        "lessthan" => order.is_lt(),
        "lessthanorequals" => order.is_le(),
        _ => return None,
    })
}

fn arithmetic(name: &str, a: i64, b: i64) -> Option<i64> {
    match name {
        "add" => a.checked_add(b),
        "subtract" => a.checked_sub(b),
        "multiply" => a.checked_mul(b),
        "divide" => a.checked_div(b),
        "modulo" => a.checked_rem(b),
        _ => None,
    }
}

pub fn call_on_items(
    mut items: Vec<Item>,
    name: &str,
    arguments: &[String],
    at: &Expander<'_>,
) -> Option<Vec<Item>> {
    let has = |item: &Item, name: &str, value: &str| {
        item.metadata(name, at.project_folder).is_some_and(|found| found.eq_ignore_ascii_case(value))
    };
    let only = |name: String| Some(vec![Item::new(name, at.element.span)]);
    match (name, &borrowed(arguments)[..]) {
        ("count", []) => return only(items.len().to_string()),
        ("anyhavemetadatavalue", [name, value]) => {
            return only(shown(items.iter().any(|it| has(it, name, value))));
        }
        ("withmetadatavalue", [name, value]) => items.retain(|item| has(item, name, value)),
        ("withoutmetadatavalue", [name, value]) => items.retain(|item| !has(item, name, value)),
        ("hasmetadata", [name]) => items.retain(|item| !has(item, name, "")),
        ("reverse", []) => items.reverse(),
        ("distinct", []) => {
            let mut seen = AHashSet::new();
            items.retain(|item| seen.insert(item.name.to_lowercase()));
        }
        (_, arguments) => {
            for item in &mut items {
                item.name = string_method(&item.name, name, arguments)?;
            }
        }
    }
    Some(items)
}
