//! The reader of `.csproj` files.

use mvm::Model;

use super::{Outcome, Target, mutate, read};
use crate::Folder;

pub const TARGET: Target = Target {
    name: "project",
    seeds: || vec![read("tests/fuzz/seeds/Project.xml").into_bytes()],
    mutate: |input, dice| mutate::text(input, WORDS, dice),
    check,
};

const WORDS: &str = "$( $(A) % %2 * ? ; ( ) ! ' &amp; And Or Exists Otherwise Remove Exclude Import None";

fn check(input: &[u8]) -> Outcome {
    let folder = Folder::with(&[("a/b/A.cs", ""), ("a/b/src/B.cs", "")]);
    // A wildcard over folders could have the whole disk searched.
    if input.windows(2).any(|pair| pair == b"**") {
        return Outcome::Refused;
    }
    folder.write("a/b/P.csproj", input);
    match Model::open(folder.path().join("a/b/P.csproj")) {
        Ok(_) => Outcome::Used,
        Err(error) => {
            assert!(error.to_string().contains("error: "), "{error}");
            Outcome::Refused
        }
    }
}
