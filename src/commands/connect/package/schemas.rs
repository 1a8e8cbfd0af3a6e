//! JSON Schemas of the answers. Tests hold every answer to them, and fail on a field that is not declared.

use serde_json::{Map, Value, json};

use crate::analysis::stats::Stats;

/// Fields are written `name:type`, with `?` after one that may be absent and `[type]` for a list.
const STATE: &str =
    "session:string step:integer output:string preview:string preview_scale:number stats:stats";
const OPENED: &str = "source:string format:string resumed:boolean commands:[string]";
const CHANGED: &str = "before:stats operations:string? resolved:string? region:object?";
const SHOWN: &str =
    "source:string before:stats original:stats redoable:integer saved:[object] unsaved:boolean";
const SAVED: &str = "path:string bytes:integer format:string width:integer height:integer quality:integer|null frames:integer sizes:[string] files:[object]? stats:stats";
const IN_SESSION: &str = "session:string step:integer";
const MAYBE_IN_SESSION: &str = "session:string? step:integer?";

fn fields(command: &str) -> &'static [&'static str] {
    match command {
        "open" | "generate" => &[STATE, OPENED],
        "edit" | "revise" | "undo" | "redo" | "reset" => &[STATE, CHANGED],
        "show" | "use" => &[STATE, SHOWN],
        "history" => {
            &[IN_SESSION, "original:stats? steps:[step]? redo:[object]? path:string? bytes:integer?"]
        }
        "analyze" => &[
            MAYBE_IN_SESSION,
            "stats:stats findings:[notice] region:object? source:string? format:string bytes:integer frames:integer",
            "artist:string|null copyright:string|null",
            "dpi:array|null profile:string camera:string|null has_location:boolean points:[object]? channels:object? percentiles:object?",
            "histogram:[number]? dominant_colors:[object]? brightness_map:[array]? content:object|null? fill:number|null? corners:object? tilt:number|null?",
            "output:string? preview:string? preview_scale:number?",
        ],
        "view" => &[
            MAYBE_IN_SESSION,
            "output:string stats:stats before:stats? panels:array? region:object? grid:number? scale:number? shown:object? source:string?",
        ],
        "try" => &[IN_SESSION, "output:string before:stats candidates:[object]"],
        "check" => &[MAYBE_IN_SESSION, "results:[object] stats:stats"],
        "diff" => &[
            MAYBE_IN_SESSION,
            "identical:boolean changed_percent:number changed_pixels:integer changed_box:object|null",
            "max_difference:number psnr:number|null ssim:number sizes:array output:string?",
        ],
        "doctor" => &[
            "version:string formats:object programs:[object] models:[object] keys:[object] data_folder:string data:object",
        ],
        "save" => &[IN_SESSION, SAVED],
        "sessions" => &["sessions:[object] bytes:integer"],
        "close" => &["session:string freed_bytes:integer"],
        "clean" => &["freed_bytes:integer bytes:integer closed:[string]"],
        "apply" => &[SAVED, "before:stats?"],
        "batch" => &[
            "folder:string total:integer results:[object] dry_run:boolean? planned:integer? written:integer? skipped:integer?",
            "failed:integer? missed:integer? bytes:integer? results_left_out:integer? report:string? sheet:string?",
        ],
        "recipe" => &[IN_SESSION, "path:string bytes:integer steps:[string]"],
        "search" => &["guides:[guide] operations:[object] commands:[object]"],
        "read" => &["name:string? description:string? text:string? guides:[guide]?"],
        "help" => &["text:string commands:[object]? operations:[object]?"],
        "package" => &["path:string files:[string]"],
        "completions" | "manual" => &["text:string"],
        _ => &[],
    }
}

/// The schema of every answer of `command`, failures included.
pub fn answer(command: &str) -> Value {
    let (properties, required) = declare(fields(command));
    let mut schema = envelope(&format!("The answer of image {command}"), properties);
    schema["if"] = json!({ "properties": { "ok": { "const": true } } });
    schema["then"] = json!({ "required": required, "properties": { "command": { "const": command } } });
    schema["else"] = json!({ "required": ["error"] });
    schema
}

/// The schema of any failure, even of a command that does not exist.
pub fn error() -> Value {
    let mut schema = envelope("A failure of any image command", Map::new());
    schema["properties"]["ok"] = json!({ "const": false });
    schema["required"] = json!(["ok", "command", "error"]);
    schema
}

fn envelope(title: &str, own: Map<String, Value>) -> Value {
    let mut schema = object(
        "ok:boolean command:string message:string? error:error? warnings:[notice] notes:[notice] next:[string]",
    );
    schema["properties"].as_object_mut().into_iter().for_each(|properties| properties.extend(own.clone()));
    let stats = json!(Stats::default());
    let stats = stats
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| format!("{name}:{} ", if value.is_u64() { "integer" } else { "number" }));
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!(title);
    schema["$defs"] = json!({
        "stats": object(&stats.collect::<String>()),
        "notice": object("code:string message:string fix:string?"),
        "error": object("code:string message:string hint:string"),
        "step": object("step:integer operations:string resolved:string stats:stats"),
        "guide": object("name:string description:string"),
    });
    schema
}

/// Further fields are allowed, since later releases add some.
fn object(fields: &'_ str) -> Value {
    let (properties, required) = declare(&[fields]);
    json!({ "type": "object", "properties": properties, "required": required })
}

fn declare(fields: &[&str]) -> (Map<String, Value>, Vec<String>) {
    let fields =
        fields.iter().flat_map(|line| line.split_whitespace()).filter_map(|field| field.split_once(':'));
    let required =
        fields.clone().filter(|(_, kind)| !kind.ends_with('?')).map(|(name, _)| name.into()).collect();
    (fields.map(|(name, kind)| (name.into(), kind_of(kind.trim_end_matches('?')))).collect(), required)
}

fn kind_of(kind: &str) -> Value {
    match kind.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(item) => json!({ "type": "array", "items": kind_of(item) }),
        None if kind.contains('|') => json!({ "type": kind.split('|').collect::<Vec<_>>() }),
        None if ["string", "integer", "number", "boolean", "object", "array"].contains(&kind) => {
            json!({ "type": kind })
        }
        None => json!({ "$ref": format!("#/$defs/{kind}") }),
    }
}
