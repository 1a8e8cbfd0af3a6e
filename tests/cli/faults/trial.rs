//! Runs a writer from the same start again and again, and judges what a fault left.

use super::seen::{Seen, pictures};
use super::snapshot::Snapshot;
use super::writers::{Promise, Writer, prepared};
use crate::ai::server::Server;
use crate::ai::{Mock, hub_with_face_model};
use crate::harness::TestEnv;

/// How far an interrupted command had come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Before,
    Between,
    After,
}

pub struct Trial {
    pub writer: &'static Writer,
    pub env: TestEnv,
    start: Snapshot,
    states: [State; 2],
    _service: Mock,
    _hub: Option<Server>,
}

struct State {
    pictures: Vec<(String, Vec<u8>)>,
    seen: Seen,
}

impl State {
    fn of(env: &TestEnv) -> Self {
        Self { seen: Seen::of(env), pictures: pictures(env) }
    }
}

impl Trial {
    pub fn new(writer: &'static Writer) -> Self {
        let mut env = prepared();
        let service = Mock::obliging().serve(&mut env);
        let hub = (writer.command() == "models").then(hub_with_face_model);
        if let Some(hub) = &hub {
            env.set("IMAGE_MODELS", "");
            env.set("HF_ENDPOINT", &hub.address);
        }
        writer.setup.iter().for_each(|line| drop(env.ok(line)));
        let start = Snapshot::of(&env);
        let before = State::of(&env);
        start.restore();
        env.ok(writer.line);
        Self { writer, states: [before, State::of(&env)], env, start, _service: service, _hub: hub }
    }

    pub fn calls_a_service(&self) -> bool {
        self.writer.line.contains("--prompt") || ["generate", "models"].contains(&self.writer.command())
    }

    /// Whether it leaves every session as it was, so that running it twice is the same as running it once.
    pub fn writes_only_files(&self) -> bool {
        let [before, after] = self.states.each_ref().map(|state| &state.seen);
        before.current == after.current && before.unlike(&[after]).iter().all(|name| name.starts_with('/'))
    }

    /// The parts that are not as one undisturbed run leaves them. A report says how many runs it took.
    pub fn unfinished(&self) -> Vec<String> {
        let seen = Seen::of(&self.env);
        seen.unlike(&[&self.states[1].seen])
            .into_iter()
            .filter(|name| !name.ends_with("report.jsonl"))
            .cloned()
            .collect()
    }

    pub fn rewind(&self) {
        self.start.restore();
    }

    /// Holds what `fault` left to the writer's promise. What was `acknowledged` must all be there.
    pub fn judge(&self, acknowledged: bool, fault: &str) -> Progress {
        let ([before, after], case) = (&self.states, format!("image {}, {fault}", self.writer.line));
        let left = pictures(&self.env);
        let seen = Seen::of(&self.env);
        let progress = match () {
            () if seen.is(&after.seen) => Progress::After,
            () if seen.is(&before.seen) => Progress::Before,
            () => Progress::Between,
        };
        assert!(
            progress == Progress::After || !acknowledged,
            "{case}: lost {:?}",
            seen.unlike(&[&after.seen])
        );
        for picture @ (name, bytes) in &left {
            let known = |state: &State| state.pictures.iter().any(|(_, known)| known == bytes);
            assert!(self.states.iter().any(known), "{case}: {name} is not a whole picture");
            let fits = |state: &State| state.seen.parts == seen.parts && state.pictures.contains(picture);
            let settled = progress != Progress::Between && name.ends_with("prev.png");
            assert!(!settled || self.states.iter().any(fits), "{case}: {name} is stale");
        }
        if self.writer.promise == Promise::FileByFile {
            self.check_finishes(&seen, &case);
        } else if progress == Progress::Between {
            // A new session is whole before it becomes the folder's own.
            let unchosen = seen.parts == after.seen.parts && seen.current == before.seen.current;
            assert!(
                unchosen,
                "{case}: {:?}, not {:?}",
                seen.unlike(&[&before.seen]),
                seen.unlike(&[&after.seen])
            );
        }
        progress
    }

    fn check_finishes(&self, seen: &Seen, case: &str) {
        let [before, after] = self.states.each_ref().map(|state| &state.seen);
        // These list the files that a run wrote, so they differ when it took two.
        let lists = |name: &&String| {
            ["show", "session.json", "report.jsonl", "sheet.jpg"].iter().any(|end| name.ends_with(end))
        };
        let torn: Vec<_> = seen.unlike(&[before, after]).into_iter().filter(|name| !lists(name)).collect();
        assert!(torn.is_empty(), "{case}: neither old nor new: {torn:?}");
        let again = self.env.run(self.writer.line);
        assert_eq!(again.status, 0, "{case}, then again: {}", again.stderr);
        let unfinished = self.unfinished();
        assert!(unfinished.is_empty(), "{case}, then again: {unfinished:?}");
    }
}
