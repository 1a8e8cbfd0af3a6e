//! Every writer is killed at random moments and at each step, and meets a full disk at each step.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Instant;

use rayon::prelude::*;

use super::trial::{Progress, Trial};
use super::writers::{Writer, prepared};
use crate::harness::{Run, binary, installed, rounds};

/// Gives every writer to `disturb`, and prints how far the disturbed runs had come.
fn each_writer(disturb: impl Fn(&Trial) -> Vec<Progress> + Sync) {
    let count = |writer| {
        let runs = disturb(&Trial::new(writer));
        let mut tally = BTreeMap::new();
        runs.iter().for_each(|progress| *tally.entry(*progress).or_insert(0) += 1);
        println!("{:5} {tally:?} image {}", runs.len(), writer.line);
        runs.len()
    };
    let writers = Writer::all();
    let total: usize = writers.iter().copied().par_bridge().map(count).sum();
    println!("{total:5} in all");
    assert!(total >= writers.len() / 2);
}

#[test]
fn a_kill_at_a_random_moment_keeps_every_promise() {
    each_writer(|trial| {
        let mut random = fastrand::Rng::with_seed(3);
        let start = || {
            trial.rewind();
            let child = trial.env.command(trial.writer.line).stdout(Stdio::null()).spawn().unwrap();
            (child, Instant::now())
        };
        let (mut child, started) = start();
        assert!(child.wait().unwrap().success());
        let mut span = started.elapsed();
        let mut killed = Vec::new();
        while killed.len() < rounds(2) {
            let ((mut child, _), delay) = (start(), span.mul_f64(random.f64()));
            std::thread::sleep(delay);
            child.kill().unwrap();
            let status = child.wait().unwrap();
            let landed = status.signal().is_some();
            assert!(landed || status.success(), "image {}: {status}", trial.writer.line);
            let progress = trial.judge(!landed, &format!("killed after {delay:?}"));
            killed.extend(landed.then_some(progress));
            // The span settles where one kill in six comes too late, so that kills reach the very
            // end however busy the machine is.
            span = span.mul_f64(if landed { 1.02 } else { 0.9 });
        }
        killed
    });
}

/// Injects `fault` at the first, second and later uses of each of `calls`, while the rounds last.
fn at_each_call(trial: &Trial, calls: &[&str], fault: &str) -> Vec<Progress> {
    let log = trial.env.path("../trace");
    let line = trial.writer.line;
    let inject = |call: &str, nth: usize| {
        trial.rewind();
        let mut strace = trial.env.program("strace");
        let injection = format!("inject={call}:{fault}:when={nth}");
        strace.args(["-f", "-e", &format!("trace={call}"), "-e", &injection, "-o"]).arg(&log);
        let run =
            Run::from(strace.arg(binary()).arg("--json").args(shlex::split(line).unwrap()).output().unwrap());
        let sound = !run.stdout.contains("INTERNAL") && !run.stderr.contains("strace:");
        assert!(sound, "image {line}, {injection}: {}{}", run.stdout, run.stderr);
        let trace = fs::read_to_string(&log).unwrap();
        (trace.contains("INJECTED") || trace.contains("SIGKILL"))
            .then(|| trial.judge(run.status == 0, &injection))
    };
    calls.iter().flat_map(|call| (1..=rounds(6)).map_while(|nth| inject(call, nth))).collect()
}

/// The system calls that change the disk, under their names on any processor. Each is named alone,
/// since strace counts the uses of each apart.
const NAMING: [&str; 3] = ["?rename", "?renameat", "linkat"];
const SYNCING: [&str; 2] = ["fallocate", "fdatasync"];
const FILLING: [&str; 5] = ["?mkdir", "?mkdirat", "pwritev", "pwrite64", "write"];
const REMOVING: [&str; 3] = ["?unlink", "unlinkat", "fsync"];

#[test]
fn a_kill_at_each_step_keeps_every_promise() {
    let all = [&NAMING[..], &SYNCING, &FILLING, &REMOVING].concat();
    if installed("strace") {
        each_writer(|trial| at_each_call(trial, if rounds(1) > 1 { &all } else { &NAMING }, "signal=KILL"));
    }
}

#[test]
fn a_full_disk_at_each_step_keeps_every_promise() {
    if installed("strace") {
        each_writer(|trial| {
            let mut all = [&NAMING[..], &SYNCING, &FILLING].concat();
            // The network client wakes its thread with a `write` that no disk can fail.
            all.retain(|call| *call != "write" || !trial.calls_a_service());
            at_each_call(trial, if rounds(1) > 1 { &all } else { &SYNCING }, "error=ENOSPC")
        });
    }
}

#[test]
fn a_limit_on_file_size_is_a_full_disk() {
    let env = prepared();
    let run = env.shell("ulimit -f 8; image --json edit --invert");
    assert!(run.status == 1 && run.stdout.contains("DISK_FULL"), "{}", run.stdout);
    assert_eq!(env.ok("show")["step"], 2);
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let env = prepared();
    for line in ["help ops", "edit --flip h", "--json history", "save -o - --format png"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(env.command(line).stdout(writer).output().unwrap());
        assert_eq!((run.status, run.stderr.contains("panic")), (0, false), "{line}");
    }
    assert_eq!(env.ok("show")["step"], 4);
}
