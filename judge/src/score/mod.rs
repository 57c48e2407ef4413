//! Turns verdicts into points.

mod group;
mod points;
mod scoring;

pub(crate) use self::group::{Acceptance, GroupMember, Rule, ScoreGroup};
pub(crate) use self::points::Points;
pub(crate) use self::scoring::{Column, Score, Scoring, Standing, most_of};
