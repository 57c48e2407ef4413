//! Makes each source and command ready, before any run.

use super::{Submission, SubmittedWork};
use crate::parallel::spread;
use crate::run::Runner;
use crate::{Compiler, FileSolver, Finding, JudgeError, Verdict};

pub(crate) fn compile_all(
    solver: &FileSolver,
    submissions: &mut [Submission],
    compiler: &Compiler,
    runner: &Runner,
) -> Result<(), JudgeError> {
    let (mut indices, mut sources) = (Vec::new(), Vec::new());
    for Submission { work, .. } in &mut *submissions {
        if let SubmittedWork::Command(command) = work {
            *work = match runner.host()?.typed_program(command) {
                Ok(program) => SubmittedWork::Ready(program.into()),
                Err(cause) => SubmittedWork::Unstartable(Finding::new(Verdict::GraderError, cause)),
            };
        }
    }
    for (index, submission) in submissions.iter().enumerate() {
        if let SubmittedWork::Source(source) = &submission.work {
            runner.host()?;
            indices.push(index);
            sources.push(source);
        }
    }
    let build =
        |task: usize| compiler.build(sources[task], runner, runner.settings().limits.memory);
    let builds = spread(solver, runner, "sources", sources.len(), build)?;
    if builds.len() < indices.len() {
        return Err(JudgeError::Interrupted);
    }
    for (index, build) in indices.into_iter().zip(builds) {
        submissions[index].work =
            build.map_or_else(SubmittedWork::Unstartable, SubmittedWork::Ready);
    }
    Ok(())
}
