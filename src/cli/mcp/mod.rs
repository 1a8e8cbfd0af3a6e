//! Serves the commands over the Model Context Protocol, on standard input and output.

mod tools;

use std::ffi::OsString;
use std::path::Path;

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
use crate::base::disk;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, read};
use crate::commands::{self, Answer, Globals};
use crate::guides;
use crate::session::workspace::StandardInput;

const GUIDES: &str = "image://guides/";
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
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // Consent is given call by call, never to the server.
        let inherited = Globals {
            json: true,
            confirm: false,
            served: true,
            standard_input: StandardInput::Unavailable,
            ..self.globals.clone()
        };
        let name = request.name.to_string();
        let words = tools::words(&name, &request.arguments.unwrap_or_default());
        let call = move || match words {
            Ok(words) => {
                result(commands::run(inherited, &Vec::from_iter(words.into_iter().map(OsString::from))))
            }
            Err(error) => result(Answer { command: name, ..Answer::failure(error) }),
        };
        let outcome = tokio::task::spawn_blocking(call).await;
        outcome.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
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

fn picture_block(path: &Path) -> Option<ContentBlock> {
    let bytes = disk::read(path, views::MAX_BYTES as u64).ok()?;
    let kind = match read::sniff(&bytes)? {
        Format::Jpeg => "image/jpeg",
        Format::Png => "image/png",
        _ => return None,
    };
    Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), kind))
}
