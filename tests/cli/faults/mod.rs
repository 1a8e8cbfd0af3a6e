//! Kills, full disks, damage and crowds. `IMAGE_STRESS=N` multiplies the seeded rounds by N.
#![cfg(unix)]

mod crowds;
mod damage;
mod interruptions;
mod seen;
mod snapshot;
mod trial;
mod writers;
