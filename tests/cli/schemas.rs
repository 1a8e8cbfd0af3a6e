//! Holds every JSON answer that any test gets to the schemas that `package` writes.

use std::collections::HashMap;
use std::sync::LazyLock;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::Value;

use crate::harness::TestEnv;

static SCHEMAS: LazyLock<(Schemas, HashMap<String, SchemaIndex>)> = LazyLock::new(|| {
    let env = TestEnv::new();
    let mut schemas = Schemas::new();
    let mut compiler = Compiler::new();
    env.text("package .");
    let compile = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut schema: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        // The published schemas allow fields that later releases add; this release must declare all of its own.
        schema["additionalProperties"] = false.into();
        let address = format!("urn:image:{name}");
        compiler.add_resource(&address, schema).unwrap();
        (name, compiler.compile(&address, &mut schemas).unwrap())
    };
    let indices = std::fs::read_dir(env.path("schemas")).unwrap().map(compile).collect();
    (schemas, indices)
});

#[track_caller]
pub fn check(answer: &Value) {
    let (schemas, indices) = &*SCHEMAS;
    let index = indices.get(answer["command"].as_str().unwrap()).unwrap_or(&indices["error"]);
    if let Err(error) = schemas.validate(answer, *index) {
        panic!("{error:#}\n{answer:#}");
    }
}
