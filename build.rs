//! Compiles the schema. protox reads it, so no `protoc` is needed.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use protox::prost::Message;

/// The messages that can be large. The service keeps them encoded, so that nothing is decoded
/// before its memory is counted.
const KEPT_ENCODED: [&str; 6] = [
    "SolveRequest",
    "SolveResponse",
    "SolveStreamRequest",
    "SolveStreamResponse",
    "AnalyzeRequest",
    "AnalyzeResponse",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto/perfectplay");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let schema = protox::compile(["perfectplay/v1/solver.proto"], ["proto"])?;
    fs::write(out.join("descriptors.bin"), schema.encode_to_vec())?;
    tonic_prost_build::configure().build_server(false).compile_fds(schema.clone())?;

    fs::create_dir_all(out.join("service"))?;
    let mut service = tonic_prost_build::configure()
        .out_dir(out.join("service"))
        .extern_path(".perfectplay.v1", "crate::v1");
    for message in KEPT_ENCODED {
        service = service.extern_path(format!(".perfectplay.v1.{message}"), "crate::Encoded");
    }
    Ok(service.compile_fds(schema)?)
}
