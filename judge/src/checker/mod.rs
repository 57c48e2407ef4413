//! Acts as the checker or the interactor of a judge system.

mod arguments;
mod interactor;
mod reply;

use perfectplay_problem::Outputs;
use perfectplay_problem::text::decoded;

use crate::compare::{JuryFindings, compare_file};
use crate::files::Recorder;
use crate::solving::{Truth, for_each_solved_test};
use crate::testset::manifest::Manifest;
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

pub use self::arguments::{CheckerCall, Protocol};
pub use self::interactor::interact;
pub use self::reply::{CheckerReply, FAILURE, Ruling};

/// Judges one output against the truth. A jury's answer that is wrong is a failure.
pub fn rule(solver: &FileSolver, call: &CheckerCall) -> Result<Ruling, JudgeError> {
    if solver.outputs() == Outputs::Interactive {
        let cause = "the rules have an interactor, so the judge must run `perfectplay interactor`";
        return Err(JudgeError::Usage(cause.to_owned()));
    }
    let mut ruling = None;
    let manifests =
        Vec::from_iter(Manifest::above(&call.input).and_then(|file| Manifest::read(&file).ok()));
    let test = Test::alone(File::at(&call.input), Some(File::at(&call.answer)));
    for_each_solved_test(solver, &[test], &manifests, |test, truth, _| {
        ruling = Some(match truth.and_then(|truth| judge(solver, call, &test.input, &truth)) {
            Ok(ruling) => ruling,
            Err(fault) if fault.verdict.is_the_jurys() => {
                Ruling::Failed(format!("the jury's fault: {fault}"))
            }
            Err(fault) => Ruling::Failed(fault.to_string()),
        });
    })?;
    Ok(ruling.expect("every input is reported"))
}

fn judge(
    solver: &FileSolver,
    call: &CheckerCall,
    input: &File,
    truth: &Truth,
) -> Result<Ruling, Finding> {
    let [answer, output] = [&call.answer, &call.output].map(|path| {
        let file = File::at(path);
        if call.comparison.is_none() { file } else { file.recorded_by(&Recorder::default()) }
    });
    let mut jury = JuryFindings::new(solver);
    jury.add_comparison(input, compare_file(truth, &answer));
    if let Some(fault) = jury.finish().pop().filter(|finding| finding.verdict != Verdict::Ok) {
        return Err(fault);
    }
    // Kattis's flags say how to compare with the answer file, which here is only one right output.
    let comparison = call.comparison.filter(|_| !solver.outputs().may_differ());
    let mut finding = Finding::default();
    if !comparison.is_some_and(|comparison| comparison.has_tolerance()) {
        finding = compare_file(truth, &output);
    }
    if let (Verdict::Ok, Some(comparison)) = (finding.verdict, comparison) {
        let comparison = if truth.has_alternatives() && !comparison.has_tolerance() {
            comparison.with_any_numbers()
        } else {
            comparison
        };
        let compared = answer
            .read(|answer| output.read(|output| comparison.compare(decoded(answer), output)))
            .flatten()
            .flatten();
        finding = compared.unwrap_or_else(|error| Finding::of_output(error, output.name()));
    }
    match finding.verdict {
        Verdict::Ok if truth.cases == 1 => Ok(Ruling::Accepted("1 case".to_owned())),
        Verdict::Ok => Ok(Ruling::Accepted(format!("{} cases", truth.cases))),
        // Contestants may see the message, and the judge's paths are not theirs to know.
        verdict if verdict.is_fault() => {
            Ok(Ruling::Rejected(Finding { file: None, ..finding }.to_string()))
        }
        _ => Err(finding),
    }
}
