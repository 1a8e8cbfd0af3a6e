//! Runs the races against whichever peers are installed, and prints the table of `docs/performance.md`.

use crate::peers::Peer;
use crate::races::Race;
use crate::stage::{Stage, Timing};

/// A peer that takes so many times as long as the quickest is not run again.
const HOPELESS: u32 = 2;

/// One contestant's run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    timing: Timing,
    /// Of the files that it wrote.
    bytes: u64,
}

pub fn run(stage: &Stage, races: &[Race]) {
    let (present, missing): (Vec<Peer>, Vec<Peer>) =
        Peer::ALL.into_iter().partition(|peer| stage.attempt(&peer.probe(), 0).is_some());
    missing.iter().for_each(|peer| eprintln!("{peer} was not found, and is left out."));
    let names: String = present.iter().map(|peer| format!(" {peer} |")).collect();
    println!("| race | job | lead | image |{names} peak MB, ours / libvips's | KB, ours / quickest peer's |");
    println!("|---|---|{}", "--:|".repeat(present.len() + 4));
    for race in races {
        let (ours, peers) = contest(stage, race, &present);
        let score_of = |wanted: Peer| peers.iter().find(|(peer, _)| *peer == wanted).map(|(_, score)| *score);
        let quickest = peers.iter().map(|(_, score)| *score).min();
        let lead = quickest.map(|peer| format!("{:.1}", peer.timing.time.div_duration_f64(ours.timing.time)));
        let times = [Some(ours)].into_iter().chain(present.iter().map(|&peer| score_of(peer)));
        let times = times.map(|score| score.map(|score| score.timing.time.as_millis().to_string()));
        let memory = beside(ours, score_of(Peer::Libvips), |score| score.timing.megabytes);
        // An edit's frame is in its session, and is not compressed.
        let sizes = (ours.bytes > 0).then(|| beside(ours, quickest, |score| (score.bytes + 500) / 1000));
        let cells = [lead].into_iter().chain(times).chain([Some(memory), sizes]);
        let cells: Vec<String> = cells.map(Option::unwrap_or_default).collect();
        println!("| `{}` | {} | {} |", race.name, race.job, cells.join(" | "));
    }
}

fn beside(ours: Score, peer: Option<Score>, figure: impl Fn(Score) -> u64) -> String {
    peer.map_or(figure(ours).to_string(), |peer| format!("{} / {}", figure(ours), figure(peer)))
}

/// Each one's best. They take turns, so that a machine that drifts slows all alike.
fn contest(stage: &Stage, race: &Race, present: &[Peer]) -> (Score, Vec<(Peer, Score)>) {
    let mut ours = run_ours(stage, race);
    let entrants = race.scripts.iter().filter(|(peer, _)| present.contains(peer));
    let mut peers: Vec<_> = entrants
        .filter_map(|(peer, script)| Some((*peer, script, run_peer(stage, *peer, script)?)))
        .collect();
    for _ in 1..stage.rounds {
        ours = ours.min(run_ours(stage, race));
        let limit = peers.iter().map(|(.., best)| HOPELESS * best.timing.time).min();
        for (peer, script, best) in &mut peers {
            if Some(best.timing.time) < limit {
                *best = run_peer(stage, *peer, script).map_or(*best, |score| score.min(*best));
            }
        }
    }
    (ours, peers.into_iter().map(|(peer, _, best)| (peer, best)).collect())
}

fn run_ours(stage: &Stage, race: &Race) -> Score {
    stage.empty_folder("out");
    match race.session {
        Some((file, edits)) => stage.fresh(file, edits),
        None => stage.empty_folder("home"),
    }
    Score { timing: stage.time(&format!("image {}", race.ours)), bytes: stage.bytes_in("out") }
}

/// None if the peer cannot do the job, as when it was built without a format.
fn run_peer(stage: &Stage, peer: Peer, script: &str) -> Option<Score> {
    stage.empty_folder("out");
    let timing = stage.attempt(&peer.line(script), peer.success());
    let score =
        timing.map(|timing| Score { timing, bytes: stage.bytes_in("out") }).filter(|score| score.bytes > 0);
    if score.is_none() {
        eprintln!("{peer} failed at: {script}");
    }
    score
}
