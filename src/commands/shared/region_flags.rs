//! `--in` and the flags that follow it, for commands that take a region and no operations.

use clap::{Arg, ArgAction, ArgMatches};

use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::region::{FLAGS, Flag, Region};

/// Flatten it into a command's arguments. clap's derive cannot keep the order of different flags.
#[derive(Default)]
pub struct RegionFlags {
    /// In the order typed: a flag, or none for `--in`, and its value.
    typed: Vec<(Option<&'static Flag>, String)>,
}

impl RegionFlags {
    /// The name by which other flags can require `--in`.
    pub const ID: &str = "region";

    /// None if there is no `--in`.
    pub fn region(&self) -> Result<Option<Region>> {
        let mut region: Option<Region> = None;
        for (flag, value) in &self.typed {
            match (flag, &mut region) {
                (None, None) => region = Some(value.parse()?),
                (Some(flag), Some(region)) => region.push(flag, value)?,
                (None, Some(_)) => return Err(Error::usage("A command takes one --in.").hint(Flag::SUMMARY)),
                (Some(flag), None) => return Err(flag.without_region()),
            }
        }
        Ok(region)
    }
}

/// Reads the value of a command's own `--feather`.
pub fn feather(text: &str) -> Result<f64> {
    values::bounded("feather", text, &["px"], 0.0..=limits::RADIUS)
}

impl clap::Args for RegionFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let first = Arg::new(Self::ID).long("in").value_name("REGION").action(ArgAction::Append);
        let help = "Only this part of the picture; --and, --or, --minus, --grow, --shrink, --pick, --skip and --hard may follow";
        let modifier = |flag: &Flag| {
            let argument = Arg::new(flag.name).long(flag.name).action(ArgAction::Append).hide(true);
            match flag.value {
                Some(value) => argument.value_name(value).allow_negative_numbers(true),
                None => argument.num_args(0).default_missing_value(""),
            }
        };
        command.arg(first.help(help)).args(FLAGS.iter().map(modifier))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RegionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut found = Vec::new();
        for flag in [None].into_iter().chain(FLAGS.iter().map(Some)) {
            let id = flag.map_or(Self::ID, |flag| flag.name);
            let values = matches.get_many::<String>(id).into_iter().flatten();
            found.extend(
                matches.indices_of(id).into_iter().flatten().zip(values.map(|value| (flag, value.clone()))),
            );
        }
        found.sort_by_key(|&(place, _)| place);
        Ok(Self { typed: found.into_iter().map(|(_, typed)| typed).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
