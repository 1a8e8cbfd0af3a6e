//! Spoils good photos by known amounts, and reports how well `analyze` names and fixes the faults.
//!
//! `cargo bench --bench diagnosis -- PHOTOS [--validation | --scenes] [--every N]`; README.md beside this file has the method.

mod photos;
mod trial;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use trial::{FAULTS, FORMS, Outcome, Score, Spoil, Trial};

/// Faults of the frame and of detail, which `--auto` leaves.
const NOT_OF_TONE: [&str; 4] = ["TILTED", "EMPTY_BORDERS", "BLURRY", "NOISY"];

/// What became of one photo in each of the [`FORMS`].
type Outcomes = [Outcome; FORMS.len()];

fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn percent(values: impl IntoIterator<Item = impl Into<f64>>) -> String {
    format!("{:.1}%", 100.0 * mean(values))
}

fn print_head(title: &str, more: &[&str]) {
    let names: Vec<&str> = FORMS.iter().map(|form| form.name).chain(more.iter().copied()).collect();
    println!("\n| {title} | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
}

fn print_row(name: &str, of_form: impl Fn(usize) -> String, more: &[String]) {
    let cells: Vec<String> = (0..FORMS.len()).map(of_form).chain(more.iter().cloned()).collect();
    println!("| {name} | {} |", cells.join(" | "));
}

fn print_good_photos(photos: &[Outcomes]) {
    print_head(&format!("of {} good photos", photos.len()), &[]);
    print_row("a finding", |form| percent(photos.iter().map(|photo| !photo[form].alarms.is_empty())), &[]);
    print_row("a doubt", |form| percent(photos.iter().map(|photo| photo[form].has_doubt)), &[]);
    let mut counts = BTreeMap::<&str, [usize; FORMS.len()]>::new();
    for (form, outcome) in photos.iter().flat_map(|photo| photo.iter().enumerate()) {
        outcome.alarms.iter().for_each(|code| counts.entry(code).or_default()[form] += 1);
    }
    for (code, counts) in counts {
        print_row(&format!("`{code}`"), |form| counts[form].to_string(), &[]);
    }
    println!();
    for (format, [full, half]) in [("PNG", [0, 2]), ("JPEG", [1, 3])] {
        let good = percent(photos.iter().map(|photo| photo[full].alarms == photo[half].alarms));
        let pairs = photos.iter().flat_map(|photo| photo[full].scores.iter().zip(&photo[half].scores));
        let spoilt = percent(pairs.map(|(full, half)| full.codes == half.codes));
        println!(
            "As {format}, both sizes have the same findings for {good} of good photos and {spoilt} of spoilt."
        );
    }
}

fn print_faults(photos: &[Outcomes]) {
    print_head("error removed", &["named", "left worse", "by the exact inverse"]);
    let print = |name: &str, faults: &[usize]| {
        let in_form = |form: usize| {
            photos.iter().flat_map(move |photo| faults.iter().map(move |&fault| &photo[form].scores[fault]))
        };
        let all: Vec<&Score> = (0..FORMS.len()).flat_map(in_form).collect();
        let more = [
            percent(all.iter().map(|score| score.is_named)),
            percent(all.iter().map(|score| score.removed < 0.0)),
            percent(all.iter().map(|score| score.removable)),
        ];
        print_row(name, |form| percent(in_form(form).map(|score| score.removed)), &more);
    };
    FAULTS.iter().enumerate().for_each(|(fault, kind)| print(kind.name, &[fault]));
    let of_tone = (0..FAULTS.len()).filter(|&fault| !matches!(FAULTS[fault].spoil, Spoil::Tilt(_)));
    print("all but tilt", &of_tone.collect::<Vec<_>>());
}

fn print_scenes(root: &Path, every: usize) {
    print_head("no finding of tone or colour", &["no finding at all", "levels that `--auto` moves"]);
    for (name, list) in photos::SCENES {
        let of_photo = |path: &PathBuf| {
            let photo = photos::load(path);
            let trials = FORMS.map(|form| Trial::new(&photo, form));
            let alarms = trials.each_ref().map(|trial| trial.outcome(&[]).alarms);
            eprintln!("{}: {alarms:?}", path.display());
            (alarms, trials[0].change_by_auto())
        };
        let (alarms, changes): (Vec<_>, Vec<_>) =
            photos::listed(root, list).par_iter().step_by(every).map(of_photo).unzip();
        let is_spared = |codes: &Vec<String>| codes.iter().all(|code| NOT_OF_TONE.contains(&code.as_str()));
        print_row(
            &format!("{} {name}", alarms.len()),
            |form| percent(alarms.iter().map(|photo| is_spared(&photo[form]))),
            &[percent(alarms.iter().flatten().map(Vec::is_empty)), format!("{:.1}", mean(changes))],
        );
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some(root) = words.first().map(Path::new) else {
        return println!("Give the folder of public photos: cargo bench --bench diagnosis -- PHOTOS");
    };
    let is_tuning = words.iter().any(|word| word == "--validation");
    let every =
        words.iter().skip_while(|word| *word != "--every").nth(1).map_or(1, |count| count.parse().unwrap());
    if words.iter().any(|word| word == "--scenes") {
        return print_scenes(root, every);
    }
    let of_photo = |path: &PathBuf| {
        let photo = photos::load(path);
        let outcomes = FORMS.map(|form| Trial::new(&photo, form).outcome(&FAULTS));
        outcomes.iter().for_each(|outcome| eprintln!("{}: {outcome}", path.display()));
        outcomes
    };
    let paths = photos::listed(root, if is_tuning { photos::VALIDATION } else { photos::HELD_OUT });
    let outcomes: Vec<Outcomes> = paths.par_iter().step_by(every).map(of_photo).collect();
    print_good_photos(&outcomes);
    print_faults(&outcomes);
    if !is_tuning {
        print_scenes(root, every);
    }
}
