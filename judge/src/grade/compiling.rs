//! Compiles each source once, before any run.

use super::Submission;
use super::submission::Work;
use crate::parallel::spread;
use crate::run::Runner;
use crate::{Compiler, FileSolver, JudgeError};

pub(crate) fn compile_all(
    solver: &FileSolver,
    submissions: &mut [Submission],
    compiler: &Compiler,
    runner: &Runner,
) -> Result<(), JudgeError> {
    let (mut indices, mut sources) = (Vec::new(), Vec::new());
    for (index, submission) in submissions.iter().enumerate() {
        if let Work::Source(source) = &submission.work {
            indices.push(index);
            sources.push(source);
        }
    }
    let build = |task: usize| compiler.build(sources[task], runner);
    let builds = spread(solver, runner, "sources", sources.len(), runner.jobs(), build)?;
    if builds.len() < indices.len() {
        return Err(JudgeError::Interrupted);
    }
    for (index, build) in indices.into_iter().zip(builds) {
        submissions[index].work = build.map_or_else(Work::Unstartable, Work::Built);
    }
    Ok(())
}
