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
    /// Who starts it.
    pub kind: ActionKind,
    /// What it is called on.
    pub receiver: Receiver,
    /// True if the sources hold no such member.
    pub is_abstract: bool,
    /// Of an event that the sources declare, as C# spells it.
    pub delegate_type: Option<String>,
    /// Without the receiver.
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

/// Who starts an action, and what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionKind {
    /// The tester calls it.
    #[default]
    Method,
    /// The tester calls it to make an object.
    Constructor,
    /// The system raises it.
    Event,
}

/// What an action is invoked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Receiver {
    /// It has none.
    #[default]
    Static,
    /// An object that each label names.
    Instance,
    /// The one instance of an adapter type, which labels leave out.
    Adapter,
}

/// A parameter of an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// As the script declares it.
    pub name: String,
    /// Its type in the model.
    pub data_type: DataType,
    /// The way in which its value goes.
    pub passing: Passing,
}

/// The way in which a parameter's value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    /// With the call.
    In,
    /// With the return.
    Out,
    /// With both.
    Ref,
}

/// The type of a parameter, a result or a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataType {
    /// As C# spells it anywhere: `uint`, `Lifts.Door[]`, `Microsoft.Modeling.Set<int>`.
    pub name: Arc<str>,
    /// What its values are made of.
    pub shape: Arc<Shape>,
}

/// What the values of a type look like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// `bool`.
    Bool,
    /// Any integer type.
    Integer,
    /// `float` or `double`.
    Float,
    /// `char`.
    Char,
    /// `string`.
    String,
    /// An enumeration.
    Enum {
        /// Each name with its number.
        members: Vec<(String, i128)>,
        /// Whether members may be combined.
        is_flags: bool,
    },
    /// A struct or compound value, with its fields.
    Record(Vec<(String, DataType)>),
    /// `T?` for a value type.
    Nullable(DataType),
    /// `T[]`.
    Array(DataType),
    /// Elements in order.
    Sequence(DataType),
    /// Elements without order.
    Set(DataType),
    /// Keys and their values.
    Map(DataType, DataType),
    /// A class whose objects count by identity.
    Object,
    /// A native type such as `DateTime`, or a record met again inside itself.
    Opaque,
}
