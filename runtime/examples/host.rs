//! Gives a model a Rust function and a Rust type, sets limits, and calls a C# method.

use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;

use mvm::{Error, Limits, Model, NativeType, Registry};

#[derive(PartialEq, Eq, Hash)]
struct Address(Ipv4Addr);

impl NativeType for Address {
    const NAME: &'static str = "Net.Address";
    type Repr = u32;

    fn pack(&self) -> u32 {
        self.0.into()
    }

    fn unpack(bits: u32) -> Self {
        Self(bits.into())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Address {
    type Err = std::net::AddrParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

const CSHARP: &str = r#"
static class Leases
{
    static uint issued;

    public static string Next(string client) => $"{client} gets {Net.Pool.At(++issued)}";

    public static void Spin() { while (true) { } }
}"#;

fn main() -> mvm::Result<()> {
    let mut registry = Registry::standard();
    registry.native_type::<Address>();
    registry.function("Net.Pool.At", |offset: u32| Address::unpack(0xc000_0200 + offset));
    let limits = Limits::default().with(|it| it.fuel = 1_000_000);
    let model = Model::builder().text("Leases.cs", CSHARP).registry(registry).limits(limits).build()?;

    let mut leases = model.instance(&["Leases.Next", "Leases.Spin"])?;
    for client in ["printer", "laptop"] {
        println!("{}", leases.call::<String>("Next", (client,))?);
    }
    if let Err(Error::Limit(fault)) = leases.call::<()>("Spin", ()) {
        println!("stopped: {fault}");
    }
    Ok(())
}
