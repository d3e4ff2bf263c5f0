//! `System.Guid`.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use uuid::{Builder, Uuid};

use crate::native::{Entropy, Exception, NativeType, Registry};

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Guid(Uuid);

impl NativeType for Guid {
    const NAME: &'static str = "System.Guid";
    type Repr = (u64, u64);

    fn pack(&self) -> (u64, u64) {
        self.0.as_u64_pair()
    }

    fn unpack((high, low): (u64, u64)) -> Self {
        Guid(Uuid::from_u64_pair(high, low))
    }
}

pub fn register(registry: &mut Registry) {
    registry
        .native_type::<Guid>()
        .ordered()
        .with_text(Guid::format)
        .constructor(|text: String| text.parse::<Guid>())
        .constructor(|bytes: Vec<u8>| {
            let guid = Uuid::from_slice_le(&bytes).map(Guid);
            guid.map_err(|_| Exception::argument("Byte array for Guid must be exactly 16 bytes long. (Parameter 'b')"))
        })
        .constructor(|a: i32, b: i16, c: i16, d: Vec<u8>| {
            let guid = d[..].try_into().map(|d| Guid(Uuid::from_fields(a as u32, b as u16, c as u16, d)));
            guid.map_err(|_| Exception::argument("Byte array for Guid must be exactly 8 bytes long. (Parameter 'd')"))
        })
        .function("NewGuid", |random: Entropy| Guid(Builder::from_random_bytes(random.0.to_le_bytes()).into_uuid()))
        .method("ToByteArray", |guid: Guid| guid.0.to_bytes_le().to_vec())
        .with_csharp(
            "public static Guid Empty => default(Guid);
            public Guid(int a, short b, short c, byte d, byte e, byte f, byte g, byte h, byte i, byte j, byte k)
                : this(a, b, c, new byte[] { d, e, f, g, h, i, j, k }) { }
            public Guid(uint a, ushort b, ushort c, byte d, byte e, byte f, byte g, byte h, byte i, byte j, byte k)
                : this((int)a, (short)b, (short)c, d, e, f, g, h, i, j, k) { }",
        );
}

impl Guid {
    fn format(&self, format: &str) -> Result<String, Exception> {
        match format {
            "" | "D" | "d" => Ok(self.to_string()),
            "N" | "n" => Ok(self.0.simple().to_string()),
            "B" | "b" => Ok(format!("{{{self}}}")),
            "P" | "p" => Ok(format!("({self})")),
            _ => Err(Exception::format("Format string can be only \"D\", \"N\", \"B\" or \"P\".")),
        }
    }
}

impl Display for Guid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Guid {
    type Err = Exception;

    fn from_str(text: &str) -> Result<Guid, Exception> {
        let text = text.trim();
        let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let guid = Uuid::try_parse(bare.unwrap_or(text)).map(Guid);
        guid.map_err(|_| Exception::format("Unrecognized Guid format."))
    }
}
