//! Tells the interpreter whether this build turns calls in tail position into jumps.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, values: &[&str]| env::var(name).is_ok_and(|value| values.contains(&value.as_str()));
    let checked = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    if is("OPT_LEVEL", &["2", "3"])
        && is("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"])
        && !is("CARGO_CFG_TARGET_OS", &["windows"])
        && !checked
    {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
