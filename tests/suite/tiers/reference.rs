//! The manual's table of instructions is the one in the code.

use std::fs;

use mvm_tests::repository;
use mvm_vm::Op;

const HEADING: &str = "| Instruction | Operands | Meaning |\n|---|---|---|\n";

#[test]
fn the_bytecode_page_is_current() {
    let path = repository().join("docs/bytecode.md");
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (introduction, table) = page.split_once(HEADING).unwrap();
    let row = |(name, operands, meaning): &(&str, &[&str], &str)| {
        format!("| `{name}` | {} |{meaning} |\n", operands.join(", "))
    };
    let current: String = Op::REFERENCE.iter().map(row).collect();
    if std::env::var_os("MVM_UPDATE_DOCS").is_some() {
        fs::write(path, format!("{introduction}{HEADING}{current}")).unwrap();
    }
    assert_eq!(table, current, "run this test once with MVM_UPDATE_DOCS=1");
}
