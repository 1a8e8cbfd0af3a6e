//! Reaching a mock through a proxy, which is a loopback server too.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

use super::Mock;
use crate::harness::{TestEnv, scene};

/// Serves one SOCKS5 connection to a port of this machine.
fn socks_proxy(listener: TcpListener) -> JoinHandle<io::Result<()>> {
    thread::spawn(move || {
        let (mut client, _) = listener.accept()?;
        client.read_exact(&mut [0; 3])?;
        client.write_all(&[5, 0])?;
        let mut request = [0; 10];
        client.read_exact(&mut request)?;
        let port = u16::from_be_bytes([request[8], request[9]]);
        let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let mut to_client = client.try_clone()?;
        let mut from_server = server.try_clone()?;
        thread::spawn(move || io::copy(&mut from_server, &mut to_client));
        // The client may hang up abruptly once it has its reply.
        let _ = io::copy(&mut client, &mut server);
        Ok(())
    })
}

#[test]
fn a_socks_proxy_carries_the_call() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    env.set("ALL_PROXY", format!("socks5://{}", listener.local_addr().unwrap()));
    let proxy = socks_proxy(listener);
    env.ok("edit 'add snow'");
    proxy.join().unwrap().unwrap();
    assert_eq!(mock.orders().len(), 1);
}

#[test]
fn a_failure_names_the_proxy_but_not_its_password() {
    let mut env = TestEnv::with(scene(48, 32));
    let _mock = Mock::obliging().serve(&mut env);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    env.set("HTTP_PROXY", format!("http://user:hunter2@{address}"));
    thread::spawn(move || drop(listener.accept()));
    let error = env.fails("edit 'add snow'", 1).to_string();
    assert!(error.contains(&format!("proxy {address}")) && !error.contains("hunter2"), "{error}");
}
