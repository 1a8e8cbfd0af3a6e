//! A loopback web server that answers as a test tells it to, and remembers what it was asked.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

#[derive(Clone)]
pub enum Answer {
    Whole {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
    },
    /// These bytes, head and all, and then silence for as long as the server lives.
    Stalled(&'static str),
    /// A successful reply that never ends.
    Endless,
}

impl Answer {
    pub fn bytes(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::Whole { status, headers: Vec::new(), body: body.into() }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(status, body.to_string()).with("Content-Type", "application/json")
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        if let Self::Whole { headers, .. } = &mut self {
            headers.push((header, value.into()));
        }
        self
    }
}

pub struct Server {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
    listener: Arc<tiny_http::Server>,
}

impl Server {
    /// `answer` is given each request and how many came before it.
    pub fn start(answer: impl Fn(&Request, usize) -> Answer + Send + 'static) -> Self {
        let listener = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let server = Self {
            address: format!("http://{}", listener.server_addr()),
            requests: requests.clone(),
            listener: listener.clone(),
        };
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for (count, mut incoming) in listener.incoming_requests().enumerate() {
                let request = read(&mut incoming);
                requests.lock().unwrap().push(request.clone());
                stalled.extend(respond(incoming, answer(&request, count)));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

fn read(incoming: &mut tiny_http::Request) -> Request {
    let mut body = Vec::new();
    // Some tests kill the client while it is sending.
    let _ = incoming.as_reader().read_to_end(&mut body);
    let headers = incoming
        .headers()
        .iter()
        .map(|header| (header.field.to_string(), header.value.to_string()))
        .collect();
    Request { method: incoming.method().to_string(), path: incoming.url().into(), headers, body }
}

/// Returns a connection that has to be held open. A client that hangs up is no fault of the server's.
fn respond(incoming: tiny_http::Request, answer: Answer) -> Option<Box<dyn Write + Send>> {
    match answer {
        Answer::Whole { status, headers, body } => {
            let mut response = tiny_http::Response::from_data(body).with_status_code(status);
            for (name, value) in headers {
                response.add_header(tiny_http::Header::from_bytes(name, value).unwrap());
            }
            let _ = incoming.respond(response);
            None
        }
        Answer::Stalled(start) => {
            let mut connection = incoming.into_writer();
            let _ = connection.write_all(start.as_bytes()).and_then(|()| connection.flush());
            Some(connection)
        }
        Answer::Endless => {
            let mut connection = incoming.into_writer();
            let spaces = vec![b' '; 1 << 20];
            let _ = connection.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
            while connection.write_all(&spaces).is_ok() {}
            None
        }
    }
}
