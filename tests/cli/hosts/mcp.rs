//! The MCP server's side of the protocol, spoken line by line.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::ai::Mock;
use crate::harness::{TestEnv, files_under, scene};

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn connect(env: &TestEnv) -> Self {
        let mut server = env.command("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, replies };
        let about = json!({"name": "test", "version": "1"});
        client.ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about}),
        );
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Starts `command`, cancels it while `mock` holds its first paid call, and lets that call end. Returns
    /// two progress notifications from before.
    fn cancel_during_a_paid_call(&mut self, command: &str, mock: &Held) -> [Value; 2] {
        let params =
            json!({"name": "run", "arguments": {"command": command}, "_meta": {"progressToken": "t"}});
        self.send(json!({"id": 7, "method": "tools/call", "params": params}));
        mock.arrived.recv().unwrap();
        let progress = [(); 2].map(|()| self.receive()["params"].clone());
        self.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));
        self.ask("ping", json!({}));
        mock.release.send(()).unwrap();
        progress
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

/// A service that announces each call and answers only when it is released.
struct Held {
    arrived: std::sync::mpsc::Receiver<()>,
    release: std::sync::mpsc::Sender<()>,
    _mock: Mock,
}

impl Held {
    fn serve(env: &mut TestEnv) -> Self {
        let (announce, arrived) = std::sync::mpsc::channel();
        let (release, released) = std::sync::mpsc::channel();
        let mock = Mock::obliging_after(move || {
            let _ = announce.send(());
            let _ = released.recv();
        });
        Self { arrived, release, _mock: mock.serve(env) }
    }
}

#[test]
fn a_cancelled_edit_makes_no_step_and_a_slow_one_reports_progress() {
    let mut env = TestEnv::with(scene(64, 48));
    let mock = Held::serve(&mut env);
    let mut client = Client::connect(&env);
    let [first, second] = client.cancel_during_a_paid_call("edit --prompt 'make it night'", &mock);
    assert_eq!(first["progressToken"], "t");
    assert!(second["progress"].as_f64() > first["progress"].as_f64());
    // This waits for the session's lock, and so for the end of the cancelled command.
    assert_eq!(env.ok("show")["step"], 0);
}

#[test]
fn a_cancelled_batch_buys_and_writes_nothing_more() {
    let mut env = TestEnv::with_fixtures();
    let mock = Held::serve(&mut env);
    let mut client = Client::connect(&env);
    let batch = "batch photos --prompt 'make it night' --max-calls 2 --jobs 1 -o out --report report.jsonl";
    let [progress, _] = client.cancel_during_a_paid_call(batch, &mock);
    assert_eq!((&progress["total"], &progress["message"]), (&json!(2.0), &json!("0 of 2 files")));
    // The report is the last thing that a batch writes.
    while !env.path("report.jsonl").exists() {
        assert!(mock.arrived.recv_timeout(std::time::Duration::from_millis(20)).is_err());
    }
    assert!(files_under(&env.path("out")).iter().all(|file| file.extension().unwrap() != "jpg"));
}

#[test]
fn tools_say_what_they_may_do_and_fit_what_hosts_show() {
    let env = TestEnv::with(scene(64, 48));
    let mut client = Client::connect(&env);
    let listed = client.ask("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let hinted = |hint: &str| -> Vec<&Value> {
        tools.iter().filter(|tool| tool["annotations"][hint] == true).map(|tool| &tool["name"]).collect()
    };
    assert_eq!(hinted("readOnlyHint"), ["view", "help"]);
    assert_eq!(hinted("destructiveHint"), ["save", "run"]);
    assert_eq!(hinted("openWorldHint"), ["edit", "run"]);
    for tool in tools {
        assert!(tool["title"].is_string() && tool["description"].as_str().unwrap().len() <= 2048, "{tool}");
    }
    let described: Vec<&str> = tools[1]["description"].as_str().unwrap().split_whitespace().collect();
    for op in env.ok("help ops")["operations"].as_array().unwrap() {
        assert!(described.contains(&&*format!("--{}", op["name"].as_str().unwrap())), "{op}");
    }
    assert_eq!(client.call("help", json!({"topic": "--crop"}))["result"]["isError"], false);
    assert_eq!(client.call("paint", json!({}))["error"]["code"], -32602);
}

#[test]
fn no_reply_passes_a_megabyte() {
    let mut random = fastrand::Rng::with_seed(1);
    let env = TestEnv::with(RgbImage::from_fn(900, 700, |_, _| Rgb([(); 3].map(|()| random.u8(..)))));
    let reply = Client::connect(&env).call("view", json!({}));
    assert!(reply.to_string().len() < 1_000_000);
    let picture = BASE64_STANDARD.decode(reply["result"]["content"][1]["data"].as_str().unwrap()).unwrap();
    env.write("reply.jpg", picture);
    assert_eq!(env.ok("check --file reply.jpg width=900 height=700")["ok"], true);
}
