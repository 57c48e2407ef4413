//! Plays against a contestant's program that a judge system runs.

use std::fs;
use std::io::{self, Read};

use perfectplay_problem::text::{counted, printable};

use super::{CheckerCall, Protocol, Ruling};
use crate::compare::finding_of;
use crate::files::{Recorder, Spool, replace_file, text_of};
use crate::solving::Refereed;
use crate::{File, FileSolver, Finding, Verdict};

/// Plays one test on the standard streams. The program has no say in whether the input is legal, so that is settled first.
pub fn interact(solver: &FileSolver, call: &CheckerCall) -> Ruling {
    let play = || {
        let input = File::at(&call.input).recorded_by(&Recorder::default());
        let unusable = |error: io::Error| Finding::of_input(error.into(), input.name()).to_string();
        let count = |source: &mut dyn Read| {
            solver.reader(source).try_fold(0, |count, case| case.map(|_| count + 1))
        };
        let cases = input.read(count).map_err(unusable)?;
        let cases =
            cases.map_err(|error| format!("the jury's fault: {}", error.in_file(input.name())))?;
        let copy = |spool: &mut Spool| input.read(|source| io::copy(source, spool)).flatten();
        let refereed = Refereed::of(solver, copy, &mut Spool::default()).map_err(unusable)?;
        let interactor = refereed.filter(Refereed::is_interactive);
        let interactor =
            interactor.ok_or("--game must name a rules file that has an `@interactor`")?;
        // Standard output is flushed at each line end.
        let finding = finding_of(interactor.judge(&mut io::stdin(), &mut io::stdout()));
        let finding = finding.map_err(|error| error.to_string())?;
        if call.protocol == Protocol::Testlib {
            leave_output(call, finding.verdict).map_err(|error| {
                format!("cannot write {}: {error}", printable(&text_of(&call.output)))
            })?;
        }
        match (finding.verdict, &finding.evidence) {
            (Verdict::Ok, _) => Ok(Ruling::Accepted(counted(cases, "case"))),
            (Verdict::Wrong, Some(better)) => Ok(Ruling::Rejected(format!("{finding}; {better}"))),
            (Verdict::Wrong, None) => Ok(Ruling::Rejected(finding.to_string())),
            _ => Err(finding.to_string()),
        }
    };
    play().unwrap_or_else(Ruling::Failed)
}

/// testlib's judges run a checker on this file afterwards. After a win it is a copy of the answer file,
/// which any checker that compares the two accepts.
fn leave_output(call: &CheckerCall, verdict: Verdict) -> io::Result<()> {
    let answer = fs::read(&call.answer).ok().filter(|_| verdict == Verdict::Ok);
    replace_file(&call.output, &answer.unwrap_or_else(|| format!("{}\n", verdict.name()).into()))
}
