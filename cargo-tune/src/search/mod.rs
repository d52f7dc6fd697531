//! `optimize`, `rank` and `trial`: runs a program many times with other values, and goes by its score.
//!
//! A [`trial`] is one such run. A search has a [`space`] of values, and keeps its trials in a [`study`]. It finds some
//! leaders by [`exploring`] or through [`optuna`], makes one candidate of them by [`simplifying`], and lets that
//! [`race`] the baseline. Only the race decides what is claimed.

pub mod assignment;
pub mod budget;
pub mod exploring;
pub mod noise;
pub mod options;
pub mod optuna;
pub mod panel;
pub mod progress;
pub mod race;
pub mod ranges;
pub mod ranking;
pub mod seeds;
pub mod simplifying;
pub mod space;
pub mod statistics;
pub mod study;
pub mod trial;
pub mod trying;
