//! Exact answers for Double Move (EGOI 2021), pile pairs (CodeChef REC19D) and any game that a rules
//! file describes, from a service inside this process or from remote replicas.
//!
//! ```
//! use perfectplay::{Client, DoubleMove, PilePairs};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let client = Client::embedded().await?;
//!
//! let answer = client.solve(DoubleMove::new(3, vec![[1, 3]])?).await?;
//! assert_eq!(answer.to_string(), "8 8");
//!
//! let games = [PilePairs::new(vec![[2, 0]])?, PilePairs::new(vec![[2, 0], [0, 2]])?];
//! let answers = client.solve_all(games).await.into_iter().collect::<Result<Vec<_>, _>>()?;
//! assert_eq!([answers[0].to_string(), answers[1].to_string()], ["YES", "NO"]);
//! # Ok(())
//! # }
//! ```
//!
//! Any other game takes a few lines of [`Rules`]:
//!
//! ```
//! use perfectplay::{Client, Data, Rules};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let client = Client::embedded().await?;
//! let nim = Rules::new("nim.py", "def moves(heap):\n    yield from range(heap)\n")?;
//!
//! let answer = client.solve(nim.case(Data::sum([1, 2, 3]))).await?;
//! assert_eq!(answer.to_string(), "Second");
//!
//! let analysis = client.analyze(nim.case(Data::sum([1, 2, 4]))).await?;
//! assert!(analysis.summary().ends_with("a best move is 4 -> 3"));
//! assert_eq!(client.status().await?[0].rules_files, 1);
//! # Ok(())
//! # }
//! ```
//!
//! The client needs the caller's Tokio runtime. An embedded server also starts a thread for each
//! long case of a rules file. The default `cli` feature only adds the command.

mod analysis;
mod analyzer;
mod builder;
#[cfg(feature = "cli")]
mod cli;
mod client;
mod dispatch;
mod error;
mod net;
mod pipeline;
mod status;

pub use analysis::Analysis;
pub use builder::Builder;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use client::Client;
pub use error::Error;
pub use perfectplay_games::rules::{Data, Rules, RulesError};
pub use perfectplay_problem::{
    Alternatives, Answer, Case, Choice, Count, DoubleMove, Method, ParseCountError, PilePairs,
    Position, Refusal, RefusalCode, Tolerance,
};
pub use status::Status;
