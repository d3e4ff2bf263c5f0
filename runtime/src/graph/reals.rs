//! Lets serde read NaN and the infinities, which the adapter protocol spells as strings.

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Error, Value as Json};

use super::wire;

/// Reads `json` as serde does, but gives an `f32` or `f64` all that the protocol allows for one.
pub(crate) fn deserialize<'a, T: Deserialize<'a>>(json: &'a Json) -> Result<T, Error> {
    T::deserialize(json).or_else(|_| T::deserialize(WithReals(json)))
}

#[derive(Clone, Copy)]
struct WithReals<'a>(&'a Json);

impl<'a> IntoDeserializer<'a, Error> for WithReals<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for WithReals<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Json::Array(items) => SeqDeserializer::new(items.iter().map(Self)).deserialize_any(visitor),
            Json::Object(members) => {
                let members =
                    members.iter().map(|(name, value)| (BorrowedStrDeserializer::new(name), Self(value)));
                MapDeserializer::new(members).deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match wire::real(self.0) {
            Some(real) => visitor.visit_f64(real),
            None => self.0.deserialize_f64(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}
