//! Serves the commands over the Model Context Protocol, on standard input and output.

mod progress;
mod tool;
mod tools;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::analysis::views;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::progress::Monitor;
use crate::base::suggestion::Suggestion;
use crate::base::{disk, limits};
use crate::codecs::{Format, read};
use crate::commands::{self, Answer, Globals};
use crate::guides;
use crate::pixels::Space;
use crate::session::workspace::StandardInput;

const GUIDES: &str = "image://guides/";
/// Hosts refuse a result over 1 MB, and base64 adds a third.
const MAX_PICTURE_BYTES: usize = 700_000;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
const MARKDOWN: &str = "text/markdown";

/// Answers requests until the host closes the connection. `globals` hold for every call.
pub fn serve(globals: Globals) -> Result<()> {
    let lost = |cause: String| {
        Error::new(Code::McpFailed, format!("The MCP connection failed: {cause}."))
            .suggest("An agent host starts this command; for a shell, see", Suggestion::command("help"))
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
    let outcome = runtime.block_on(async {
        let running = Server { globals }
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|error| lost(error.to_string()))?;
        running.waiting().await.map(drop).map_err(|error| lost(error.to_string()))
    });
    // A thread may still be waiting on standard input, which dropping the runtime would wait for.
    runtime.shutdown_background();
    outcome
}

struct Server {
    globals: Globals,
}

/// Stops a command whose answer nobody waits for any more.
struct CancelOnDrop(Monitor);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("image", env!("CARGO_PKG_VERSION")))
            .with_instructions("Image processing. Start with the open tool. Answers suggest `image …` commands: pass one to the run tool.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::ALL.iter().map(tool::Tool::listing).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.to_string();
        let Some(tool) = tools::find(&name) else {
            let message = format!("There is no tool {name:?}. Pass any command to the run tool.");
            return Err(ErrorData::invalid_params(message, None));
        };
        let tracker = progress::Tracker::default();
        let monitor = Monitor::default().showing({
            let tracker = tracker.clone();
            move |job| tracker.track(job)
        });
        let _cancel_on_return = CancelOnDrop(monitor.clone());
        // Consent is given call by call, never to the server.
        let inherited = Globals {
            json: true,
            confirm: false,
            served: true,
            standard_input: StandardInput::Unavailable,
            monitor,
            ..self.globals.clone()
        };
        let words = tool.words(&request.arguments.unwrap_or_default());
        let mut call = tokio::task::spawn_blocking(move || match words {
            Ok(words) => {
                result(commands::run(inherited, &Vec::from_iter(words.into_iter().map(OsString::from))))
            }
            Err(error) => result(Answer { command: name, ..Answer::failure(error) }),
        });
        loop {
            tokio::select! {
                outcome = &mut call => {
                    return outcome.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None));
                }
                () = context.ct.cancelled() => return Err(ErrorData::internal_error("Cancelled.", None)),
                () = tokio::time::sleep(PROGRESS_INTERVAL) => {}
            }
            if let Some(token) = context.meta.get_progress_token() {
                // A host that has gone is noticed by the connection itself.
                let _ = context.peer.notify_progress(tracker.notification(token)).await;
            }
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resource = |guide: &guides::Guide| {
            Resource::new(format!("{GUIDES}{}", guide.name), guide.name)
                .with_description(guide.description())
                .with_mime_type(MARKDOWN)
        };
        Ok(ListResourcesResult::with_all_items(guides::ALL.iter().map(resource).collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let guide = guides::ALL.iter().find(|guide| request.uri.strip_prefix(GUIDES) == Some(guide.name));
        let guide = guide.ok_or_else(|| {
            ErrorData::resource_not_found("There is no such guide; list the resources.", None)
        })?;
        Ok(ReadResourceResult::new(vec![
            ResourceContents::text(guide.body(), request.uri).with_mime_type(MARKDOWN),
        ])
        .into())
    }
}

/// The JSON goes in a text block, because some hosts drop the picture from a result that has structured content.
fn result(mut answer: Answer) -> CallToolResult {
    if answer.presentation.output.is_some() {
        answer = answer.failed(
            Error::usage("A picture cannot go to standard output here.").hint("Name a file instead of -."),
        );
    }
    let picture = answer.presentation.picture.as_deref().and_then(picture_block);
    let content = [ContentBlock::text(answer.to_json())].into_iter().chain(picture).collect();
    if answer.status() == 0 { CallToolResult::success(content) } else { CallToolResult::error(content) }
}

/// The picture at `path`, compressed further if it is too large for a reply.
fn picture_block(path: &Path) -> Option<ContentBlock> {
    let bytes = disk::read(path, limits::FILE_BYTES).ok()?;
    let block = |bytes: &[u8], kind| Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), kind));
    match read::sniff(&bytes).filter(|_| bytes.len() <= MAX_PICTURE_BYTES) {
        Some(Format::Jpeg) => block(&bytes, "image/jpeg"),
        Some(Format::Png) => block(&bytes, "image/png"),
        _ => {
            let pixels = read::decode(&bytes.into(), &read::Options::default()).ok()?.pixels;
            let view = views::thumbnail(pixels.as_ref(), &Space::SRGB, (views::LONG_SIDE, views::LONG_SIDE));
            block(&views::jpeg_within(&view.ok()?, MAX_PICTURE_BYTES).ok()??, "image/jpeg")
        }
    }
}
