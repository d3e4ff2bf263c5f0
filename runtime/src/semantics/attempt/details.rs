//! What a user can see of a state: its description, probes and fields.

use std::sync::Arc;

use ahash::{HashMap, HashSet};
use mvm_compiler::machine;
use mvm_vm::open::Constraint;
use mvm_vm::{Contents, Value};

use crate::graph::{Details, Fault, Node, Probe};
use crate::semantics::{Attempt, Control, Flow, Halt};
use crate::{Error, Result};

/// The nodes made so far, so that states share those that they have in common.
#[derive(Default)]
pub struct Nodes(HashSet<Arc<Node>>);

impl Nodes {
    /// Past this many it starts over, so that a long walk does not hoard them.
    const MOST: usize = 1 << 18;

    fn node(&mut self, name: &str, type_name: &str, value: String, children: Vec<Arc<Node>>) -> Arc<Node> {
        let node = Node { name: name.into(), type_name: type_name.into(), value, children };
        if let Some(known) = self.0.get(&node) {
            return known.clone();
        }
        if self.0.len() == Nodes::MOST {
            self.0.clear();
        }
        let node = Arc::new(node);
        self.0.insert(node.clone());
        node
    }

    fn of(&mut self, name: &str, type_name: &str, value: &Value) -> Arc<Node> {
        let children = self.children(value);
        self.node(name, type_name, value.to_string(), children)
    }

    fn children(&mut self, value: &Value) -> Vec<Arc<Node>> {
        let mut child = |name: &str, value: &Value| self.of(name, type_name(value), value);
        match value {
            Value::Struct { fields, .. } => fields.iter().map(|(name, field)| child(name, field)).collect(),
            Value::Array(items) | Value::Sequence(items) | Value::Set(items) => {
                items.iter().enumerate().map(|(at, item)| child(&format!("[{at}]"), item)).collect()
            }
            Value::Map(pairs) => pairs.iter().map(|(key, value)| child(&format!("[{key}]"), value)).collect(),
            _ => Vec::new(),
        }
    }
}

/// As far as the value tells.
fn type_name(value: &Value) -> &str {
    match value {
        Value::Enum { ty, .. }
        | Value::Struct { ty, .. }
        | Value::Object { ty, .. }
        | Value::Native { ty, .. } => ty,
        _ => "",
    }
}

/// Shows each library collection that has one holder in that holder's place, and by its elements.
fn inline_collections(contents: &mut Contents) {
    let mut holders = HashMap::<Value, usize>::default();
    let statics = contents.statics.iter().map(|(_, value)| value);
    for value in statics.chain(contents.objects.iter().map(|(_, fields)| fields)) {
        value.any(&mut |part| {
            if let Value::Object { .. } = part {
                *holders.entry(part.clone()).or_default() += 1;
            }
            false
        });
    }
    let is_inlined = |(object, _): &mut (Value, Value)| {
        let library = ["System.", "Microsoft.Modeling."];
        holders.get(object) == Some(&1) && library.iter().any(|n| type_name(object).starts_with(n))
    };
    let mut inlined = contents.objects.extract_if(.., is_inlined).collect();
    let statics = contents.statics.iter_mut().map(|(_, value)| value);
    for value in statics.chain(contents.objects.iter_mut().map(|(_, fields)| fields)) {
        substitute(value, &mut inlined, 0);
    }
    let mut too_deep: Vec<_> = inlined.into_iter().collect();
    too_deep.sort();
    contents.objects.extend(too_deep);
}

fn substitute(value: &mut Value, inlined: &mut HashMap<Value, Value>, depth: usize) {
    const DEEPEST: usize = 8;

    if depth < DEEPEST
        && matches!(value, Value::Object { .. })
        && let Some(found) = inlined.remove(value)
    {
        *value = match found {
            // A container's only field, or a list's items beside its count.
            Value::Struct { mut fields, .. } if fields.len() == 1 => fields.remove(0).1,
            Value::Struct { ty, fields, .. } if ty.contains(".List<") => {
                let mut parts = fields.into_iter().map(|(_, part)| part);
                parts.find(|part| matches!(part, Value::Array(_))).unwrap_or(Value::Array(Vec::new()))
            }
            other => other,
        };
    }
    let mut visit = |part: &mut Value| substitute(part, inlined, depth + 1);
    match value {
        Value::Struct { fields, .. } => fields.iter_mut().for_each(|(_, part)| visit(part)),
        Value::Array(items) | Value::Sequence(items) | Value::Set(items) => items.iter_mut().for_each(visit),
        Value::Map(pairs) => pairs.iter_mut().flat_map(|(key, part)| [key, part]).for_each(visit),
        _ => {}
    }
}

/// `Class.field`, of `Namespace.Class.field`.
fn short_name(name: &str) -> &str {
    name.rmatch_indices(['.', '+']).nth(1).map_or(name, |(at, _)| &name[at + 1..])
}

impl Attempt<'_> {
    /// With `nodes`, also the probes and the fields.
    pub fn details(&mut self, fault: Option<Fault>, nodes: Option<&mut Nodes>) -> Result<Details> {
        let mut parts = Vec::new();
        parts.extend(fault.as_ref().map(|fault| fault.message.clone()));
        if self.source.control != Control::Fresh {
            parts.push(format!("Position({})", self.source.control));
        }
        if !self.source.modes.is_empty() {
            parts.push(format!("Modes({})", self.machine.mode_names(&self.source.modes)));
        }
        parts.extend(
            self.source.call.as_ref().map(|call| format!("InCall({})", self.action(call.action).name)),
        );
        let mut details = Details { description: parts.join(" "), fault, ..Details::default() };
        if let Some(nodes) = nodes {
            details.probes = self
                .machine
                .definition
                .probes
                .iter()
                .map(|probe| self.probe(probe))
                .collect::<Result<_>>()?;
            details.contents = self.once(|attempt| attempt.nodes(nodes))?.map_err(Error::Thrown)?;
        }
        Ok(details)
    }

    pub fn fields(&mut self) -> Result<Contents> {
        self.once(Attempt::contents)?.map_err(Error::Thrown)
    }

    /// Runs something that is no step, and follows only the first way through it.
    pub fn once<T>(&mut self, work: impl FnMut(&mut Self) -> Flow<T>) -> Result<Result<T, Box<Fault>>> {
        self.cx.cells.trail.clear();
        match self.try_once(work) {
            Ok(value) => Ok(Ok(value)),
            Err(Halt::Fatal(error)) => Err(*error),
            Err(Halt::Fault(fault)) => Ok(Err(fault)),
            Err(Halt::Pruned | Halt::Suspended | Halt::Undecided) => {
                Ok(Err(Box::new(Fault { message: "a condition is false".into(), ..Fault::default() })))
            }
        }
    }

    fn probe(&mut self, probe: &machine::Probe) -> Result<Probe> {
        let outcome = self.once(|attempt| {
            let words = attempt.invoke(probe.function, &[])?;
            let value = attempt.cx.read(probe.ty, &words);
            attempt.check(value)
        })?;
        // Its value depends on open ones if there was another way through it.
        let is_open = self.cx.cells.trail.advance();
        Ok(Probe {
            name: probe.name.as_str().into(),
            type_name: self.cx.program().ty(probe.ty).full_name.as_str().into(),
            threw: outcome.is_err() && !is_open,
            value: match outcome {
                _ if is_open => "_".to_owned(),
                Ok(value) => value.to_string(),
                Err(fault) => fault.message,
            },
        })
    }

    fn contents(&mut self) -> Flow<Contents> {
        self.load()?;
        let contents = self.cx.contents();
        self.check(contents)
    }

    fn nodes(&mut self, nodes: &mut Nodes) -> Flow<Vec<Arc<Node>>> {
        let (mut contents, program) = (self.contents()?, self.machine.vm.program());
        inline_collections(&mut contents);
        let mut all = Vec::new();
        for (name, value) in &contents.statics {
            let declared = program.statics.iter().find(|field| field.name == **name);
            all.push(nodes.of(
                short_name(name),
                declared.map_or("", |field| &program.ty(field.ty).name),
                value,
            ));
        }
        for (object, fields) in &contents.objects {
            let children = nodes.children(fields);
            all.push(nodes.node(&object.to_string(), type_name(object), fields.to_string(), children));
        }
        for cell in &self.source.cells {
            if let Some(domain) = cell.domain().filter(|_| !cell.untouched) {
                let constraint = Constraint {
                    variable: cell.name.clone(),
                    relation: self.relation(cell.ty, domain, true)?,
                };
                all.push(nodes.node(
                    &cell.name,
                    &program.ty(cell.ty).name,
                    constraint.to_string(),
                    Vec::new(),
                ));
            }
        }
        Ok(all)
    }
}
