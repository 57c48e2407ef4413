//! Generates `proto/src/generated/` from the schema: `cargo test --package perfectplay-codegen`.
//!
//! The result is committed, so that users need not compile the generator. This is a test and not
//! a program, since `cargo install --git` wants a repository with only one program.

use std::fs;
use std::path::Path;

use prost::Message;

#[test]
fn the_generated_files_match_the_schema() {
    let (fresh, committed) = (tempfile::tempdir().unwrap(), Path::new("../src/generated"));
    let descriptors = protox::compile(["perfectplay/v1/solver.proto"], [".."]).unwrap();
    fs::write(fresh.path().join("descriptors.bin"), descriptors.encode_to_vec()).unwrap();
    let generator = tonic_prost_build::configure().build_server(false).out_dir(fresh.path());
    generator.compile_fds(descriptors).unwrap();

    let mut stale = Vec::new();
    for name in ["descriptors.bin", "perfectplay.v1.rs"] {
        let content = fs::read(fresh.path().join(name)).unwrap();
        if fs::read(committed.join(name)).unwrap() != content {
            fs::write(committed.join(name), content).unwrap();
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "{stale:?} did not match, and are now rewritten: commit them");
}
