//! Actions and their types, described without reference to a compiled program.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A method, constructor or event of the system under test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// With its namespace where that is known: `Lifts.Lift`.
    pub declaring_type: String,
    /// `Request`; for a constructor, the type's simple name.
    pub member: String,
    pub kind: ActionKind,
    pub receiver: Receiver,
    /// True if the sources hold no such member.
    pub is_abstract: bool,
    /// Of an event that the sources declare, as C# spells it.
    pub delegate_type: Option<String>,
    pub parameters: Vec<Parameter>,
    /// `None` for `void`.
    pub result: Option<DataType>,
}

impl Action {
    /// The declaring type's simple name, a dot and the member: `Lift.Request`.
    pub fn name(&self) -> String {
        let simple_type = self.declaring_type.rsplit('.').next().unwrap_or_default();
        format!("{simple_type}.{}", self.member)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionKind {
    #[default]
    Method,
    Constructor,
    Event,
}

/// What an action is invoked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Receiver {
    #[default]
    Static,
    /// An object that each label names.
    Instance,
    /// The one instance of an adapter type, which labels leave out.
    Adapter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub data_type: DataType,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    In,
    Out,
    Ref,
}

/// The type of a parameter, a result or a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataType {
    /// As C# spells it anywhere: `uint`, `Lifts.Door[]`, `Microsoft.Modeling.Set<int>`.
    pub name: Arc<str>,
    pub shape: Arc<Shape>,
}

/// What the values of a type look like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Bool,
    Integer,
    Float,
    Char,
    String,
    Enum {
        members: Vec<(String, i128)>,
        is_flags: bool,
    },
    /// A struct or compound value, with its fields.
    Record(Vec<(String, DataType)>),
    Nullable(DataType),
    Array(DataType),
    Sequence(DataType),
    Set(DataType),
    Map(DataType, DataType),
    /// A class whose objects count by identity.
    Object,
    /// A native type such as `DateTime`, or a record met again inside itself.
    Opaque,
}
