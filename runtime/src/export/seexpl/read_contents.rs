//! Reads the `StateContents` part: tables of strings, nodes and objects that refer to each other.

use std::sync::Arc;

use ahash::AHashMap;

use super::package::{Element, Item, Package, Problem};
use crate::graph::{Contents, Node};

/// References let a small file describe a huge tree. A node that would make it deeper or larger
/// than this is shown without its parts.
const MOST_LEVELS: usize = 100;
const MOST_NODES: usize = 1_000_000;

/// The contents of each state, by its label.
pub(super) fn read_contents(package: &mut Package, part: &str) -> Result<Vec<(String, Contents)>, Problem> {
    let mut tables = Tables::default();
    package.read(part, |item| tables.add(item))?;
    let mut trees = Trees { tables: &tables, built: AHashMap::new(), open: Vec::new() };
    let contents =
        |(label, root): &(String, usize)| Ok((label.clone(), trees.build(*root)?.node.children.clone()));
    tables.states.iter().map(contents).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    NodeReference,
    ObjectReference,
    /// The transition system lists them too.
    Probes,
    /// Holds the static fields of a class.
    Type,
    Other,
}

/// A `Node` element. Its attributes are positions in the tables.
struct Raw {
    kind: Kind,
    name: Option<usize>,
    type_name: Option<usize>,
    value: Option<usize>,
    children: Vec<usize>,
}

#[derive(Default)]
struct Tables {
    strings: Vec<Arc<str>>,
    /// Every element; the other lists hold positions in this one.
    raws: Vec<Raw>,
    nodes: Vec<usize>,
    objects: Vec<usize>,
    states: Vec<(String, usize)>,
    open: Vec<usize>,
    is_in_objects: bool,
    label: String,
}

impl Tables {
    fn add(&mut self, item: Item) -> Result<(), Problem> {
        match item {
            Item::Open(element) => match element.name() {
                "SharedNodes" => self.is_in_objects = false,
                "SharedObjects" => self.is_in_objects = true,
                "State" => self.label = element.required("Label")?,
                "Node" | "Content" => self.open_node(&element)?,
                _ => {}
            },
            // The table's own end adds one string more, which nothing refers to.
            Item::Close("SharedValues", text) => self.strings.push(text.into()),
            Item::Close("Node" | "Content", _) => drop(self.open.pop()),
            Item::Close(..) => {}
        }
        Ok(())
    }

    fn open_node(&mut self, element: &Element) -> Result<(), Problem> {
        let number = |name| -> Result<Option<usize>, Problem> {
            Ok(element.optional(name)?.map(|text| text.parse()).transpose()?)
        };
        let id = self.raws.len();
        self.raws.push(Raw {
            kind: match element.required("Kind")?.as_str() {
                "NR" => Kind::NodeReference,
                "OR" => Kind::ObjectReference,
                "Probes" => Kind::Probes,
                "Type" => Kind::Type,
                _ => Kind::Other,
            },
            name: number("Name")?,
            type_name: number("Type")?,
            value: number("Value")?,
            children: Vec::new(),
        });
        match self.open.last() {
            Some(&parent) => self.raws[parent].children.push(id),
            None if element.name() == "Content" => {
                self.states.push((std::mem::take(&mut self.label), id));
            }
            None if self.is_in_objects => self.objects.push(id),
            None => self.nodes.push(id),
        }
        self.open.push(id);
        Ok(())
    }

    /// The element that `id` refers to, or else `id` itself.
    fn resolve(&self, id: usize) -> Result<usize, Problem> {
        let raw = &self.raws[id];
        let table = match raw.kind {
            Kind::NodeReference => &self.nodes,
            Kind::ObjectReference => &self.objects,
            Kind::Probes | Kind::Type | Kind::Other => return Ok(id),
        };
        let target = raw.value.and_then(|position| table.get(position));
        Ok(*target.ok_or("a state's contents refer to a node that is not there")?)
    }

    fn string(&self, position: Option<usize>) -> Arc<str> {
        let string = position.and_then(|position| self.strings.get(position));
        string.cloned().unwrap_or_default()
    }
}

/// The fields of a class, each named `Class.field` as mvm names them. Spec Explorer also records
/// those of .NET, of its own library and of generated classes, which are left out.
fn static_fields(class: &Node) -> impl Iterator<Item = Arc<Node>> {
    let without_arguments = class.name.split('<').next().unwrap_or_default();
    let class_name = without_arguments.rsplit(['.', '+']).next().unwrap_or_default();
    let library = ["System.", "Microsoft.Modeling.", "Microsoft.Xrt."];
    let is_own = !library.iter().any(|prefix| class.name.starts_with(prefix)) && !class_name.starts_with('$');
    class.children.iter().filter(move |_| is_own).map(move |field| {
        Arc::new(Node { name: format!("{class_name}.{}", field.name).into(), ..Node::clone(field) })
    })
}

#[derive(Clone)]
struct Tree {
    node: Arc<Node>,
    levels: usize,
    size: usize,
}

impl Tree {
    fn without_parts(&self) -> Self {
        let Node { name, type_name, value, .. } = &*self.node;
        let node = Node {
            name: name.clone(),
            type_name: type_name.clone(),
            value: value.clone(),
            children: Vec::new(),
        };
        Self { node: Arc::new(node), levels: 1, size: 1 }
    }
}

struct Trees<'t> {
    tables: &'t Tables,
    /// By element and name.
    built: AHashMap<(usize, Option<usize>), Tree>,
    /// The elements that are being built. One met again inside itself is shown without its parts.
    open: Vec<usize>,
}

impl Trees<'_> {
    fn build(&mut self, reference: usize) -> Result<Tree, Problem> {
        let tables = self.tables;
        let id = tables.resolve(reference)?;
        let raw = &tables.raws[id];
        let name = tables.raws[reference].name.or(raw.name);
        if let Some(tree) = self.built.get(&(id, name)) {
            return Ok(tree.clone());
        }
        let is_cut = self.open.contains(&id) || self.open.len() + 1 >= MOST_LEVELS;
        let (mut children, mut levels, mut size) = (Vec::new(), 1, 1);
        self.open.push(id);
        for &child in raw.children.iter().filter(|_| !is_cut) {
            let kind = tables.raws[tables.resolve(child)?].kind;
            if kind != Kind::Probes {
                let mut tree = self.build(child)?;
                if tree.levels >= MOST_LEVELS || size + tree.size > MOST_NODES {
                    tree = tree.without_parts();
                }
                levels = levels.max(tree.levels + 1);
                size += tree.size;
                match kind {
                    Kind::Type => children.extend(static_fields(&tree.node)),
                    _ => children.push(tree.node),
                }
            }
        }
        self.open.pop();
        let node = Arc::new(Node {
            name: tables.string(name),
            type_name: tables.string(raw.type_name),
            // An object without a `ToString` of its own has its type's name as its value.
            value: tables
                .string(raw.value.filter(|_| raw.value != raw.type_name || children.is_empty()))
                .to_string(),
            children,
        });
        let tree = Tree { node, levels, size };
        if !is_cut {
            self.built.insert((id, name), tree.clone());
        }
        Ok(tree)
    }
}
