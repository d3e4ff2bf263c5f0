//! Converts between Rust values and a model's [`Value`]s.

use mvm_vm::Value;

/// A Rust value that can be passed to a model.
pub trait IntoValue {
    /// The value as the model sees it.
    fn into_value(self) -> Value;
}

/// A Rust value that a model can return.
pub trait FromValue: Sized {
    /// Gives back a value that is of another type or out of range.
    fn from_value(value: Value) -> Result<Self, Value>;
}

/// The arguments of a call: a tuple of up to six values, or a `Vec<Value>`.
pub trait Arguments: Sized {
    /// The arguments in order.
    fn into_values(self) -> Vec<Value>;

    /// Shows the values to `work`. A tuple does that without allocating.
    #[inline]
    fn with_values<T>(self, work: impl FnOnce(&[Value]) -> T) -> T {
        work(&self.into_values())
    }
}

/// Implements both conversions for a type, given a constructor and a pattern with its result.
macro_rules! convert {
    ($($ty:ty: |$this:pat_param| $into:expr, $pattern:pat => $from:expr;)*) => {$(
        impl IntoValue for $ty {
            #[inline]
            fn into_value(self) -> Value {
                let $this = self;
                $into
            }
        }

        impl FromValue for $ty {
            #[inline(always)]
            fn from_value(value: Value) -> Result<Self, Value> {
                let converted = match &value {
                    $pattern => $from,
                    _ => None,
                };
                converted.ok_or(value)
            }
        }
    )*};
}

macro_rules! convert_integers {
    ($($ty:ty),*) => {
        convert! {$(
            $ty: |n| Value::Int(n as i128),
                Value::Int(n) | Value::Enum { value: n, .. } => (*n).try_into().ok();
        )*}
    };
}

convert_integers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

convert! {
    (): |()| Value::Null, Value::Null => Some(());
    bool: |truth| Value::Bool(truth), Value::Bool(truth) => Some(*truth);
    f32: |number| Value::single(number), Value::Single(bits) => Some(f32::from_bits(*bits));
    f64: |number| Value::double(number), Value::Double(bits) => Some(f64::from_bits(*bits));
}

impl IntoValue for String {
    fn into_value(self) -> Value {
        Value::String(self.into())
    }
}

/// A lone surrogate becomes U+FFFD.
impl FromValue for String {
    fn from_value(value: Value) -> Result<Self, Value> {
        match value {
            Value::String(text) => Ok(text.to_string()),
            Value::Utf16(units) => Ok(Self::from_utf16_lossy(&units)),
            other => Err(other),
        }
    }
}

impl IntoValue for Value {
    fn into_value(self) -> Value {
        self
    }
}

impl FromValue for Value {
    fn from_value(value: Value) -> Result<Self, Value> {
        Ok(value)
    }
}

impl IntoValue for &str {
    fn into_value(self) -> Value {
        Value::String(self.into())
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Result<Self, Value> {
        match value {
            Value::Null => Ok(None),
            _ => T::from_value(value).map(Some),
        }
    }
}

/// It stands for an array, a `Sequence` or a `Set`.
impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self) -> Value {
        Value::Array(self.into_iter().map(T::into_value).collect())
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self, Value> {
        match value {
            Value::Array(items) | Value::Sequence(items) | Value::Set(items) => {
                items.into_iter().map(T::from_value).collect()
            }
            _ => Err(value),
        }
    }
}

impl Arguments for Vec<Value> {
    fn into_values(self) -> Vec<Value> {
        self
    }
}

macro_rules! tuple_arguments {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: IntoValue),*> Arguments for ($($item,)*) {
            fn into_values(self) -> Vec<Value> {
                vec![$(self.$index.into_value()),*]
            }

            #[inline]
            fn with_values<T>(self, work: impl FnOnce(&[Value]) -> T) -> T {
                work(&[$(self.$index.into_value()),*])
            }
        }
    )*};
}

tuple_arguments! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
