//! Serves a folder with the real Statespace library on a free loopback port, and prints the address.

use statespace_server::{ServerConfig, build_router};
use statespace_tool_runtime::SandboxEnv;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("usage: statespace-check DIR")?;
    let config = ServerConfig::new(folder.into()).with_sandbox_env(SandboxEnv::from_host_process());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, build_router(&config)?).await?)
}
