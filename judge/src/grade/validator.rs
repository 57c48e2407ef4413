//! Runs a package's own output validator, checker or manager, in the sandbox.

use std::fs;
use std::io::{self, Read, Seek};

use perfectplay_problem::text::{cut_short, printable};

use crate::checker::Protocol;
use crate::compare::MESSAGE_CHARS;
use crate::files::Kept;
use crate::package::{CreditUse, Validator, ValidatorCode};
use crate::run::{
    Channel, Ending, Executable, FinishedRun, RunLimits, Runner, ScratchFolder, file_with,
};
use crate::sources::{Build, HandedIn};
use crate::verdict::Award;
use crate::{Compiler, Finding, JudgeError, Languages, Verdict};

/// A score may be printed with fewer digits than the test's points have.
const ROUNDING: f64 = 1e-6;

pub(super) struct BuiltValidator {
    name: String,
    protocol: Protocol,
    pub(super) is_interactive: bool,
    limits: RunLimits,
    build: Build,
}

/// What a validator has said of an output.
struct ValidatorRuling {
    verdict: Verdict,
    credit: Option<Award>,
    message: String,
}

impl BuiltValidator {
    pub(super) fn new(
        validator: &Validator,
        languages: &Languages,
        compiler: &Compiler,
        runner: &Runner,
    ) -> Result<Self, JudgeError> {
        runner.host()?;
        let (&Validator { ref name, protocol, is_interactive, limits, .. }, mut first_fault) =
            (validator, None);
        for form in &validator.forms {
            let built = match form {
                ValidatorCode::Executable(name, files) => {
                    compiler.build_executable(name, files, runner)
                }
                ValidatorCode::Source(files) => {
                    match HandedIn::of_files(name, files.clone(), languages).source {
                        Ok(source) => compiler.build(&source, runner, limits.memory),
                        Err(fault) => Some(Err(fault)),
                    }
                }
            };
            match built.ok_or(JudgeError::Interrupted)? {
                Ok(build) => {
                    return Ok(Self {
                        name: name.clone(),
                        protocol,
                        is_interactive,
                        limits,
                        build,
                    });
                }
                Err(fault) => first_fault.get_or_insert(fault),
            };
        }
        let (name, fault) = (printable(name), first_fault.unwrap_or_default());
        Err(JudgeError::Usage(format!("the package's validator {name} cannot be built: {fault}")))
    }

    /// It is an error if the validator fails, which is never the submission's fault.
    pub(super) fn judge(
        &self,
        runner: &Runner,
        [input, answer]: [&Kept; 2],
        output: &fs::File,
        extra_arguments: &[String],
        credit_use: CreditUse,
    ) -> io::Result<Finding> {
        let Self { protocol, limits, build, .. } = self;
        let paths = match protocol {
            Protocol::Kattis => [".input", ".answer", ".feedback/"],
            Protocol::Testlib => [".input", ".output", ".answer"],
            Protocol::Cms => [".input", ".answer", ".output"],
        };
        let arguments = [&paths.map(str::to_owned), extra_arguments].concat();
        let (run, folder) = runner.run_tool(&build.program, &arguments, *limits, |folder| {
            let mut output = output;
            output.rewind()?;
            folder.write(".input", input.reader())?;
            folder.write(".answer", answer.reader())?;
            if *protocol == Protocol::Kattis {
                fs::create_dir(folder.path().join(".feedback")).and_then(|()| file_with(output))
            } else {
                folder.write(".output", output).and_then(|()| file_with(io::empty()))
            }
        })?;
        self.finding(&run, &folder, credit_use)
    }

    /// Has it play against a submission's `program`. Nothing if that was stopped.
    pub(super) fn play(
        &self,
        runner: &Runner,
        (program, limits): (&Executable, RunLimits),
        [input, answer]: [&Kept; 2],
        extra_arguments: &[String],
        credit_use: CreditUse,
    ) -> Option<Finding> {
        const FIFOS: [&str; 2] = [".from-program", ".to-program"];
        runner.converse(program, limits, &|line, from_program| {
            let folder = runner.host().map_err(io::Error::other)?.new_folder()?;
            let (paths, channel) = if self.protocol == Protocol::Cms {
                folder.write("input.txt", input.reader())?;
                (&FIFOS[..], Channel::Fifos(FIFOS, file_with(input.reader())?))
            } else {
                folder.write(".input", input.reader())?;
                folder.write(".answer", answer.reader())?;
                fs::create_dir(folder.path().join(".feedback"))?;
                (&[".input", ".answer", ".feedback/"][..], Channel::Streams)
            };
            let paths = paths.iter().map(|&path| path.to_owned());
            let arguments = Vec::from_iter(paths.chain(extra_arguments.iter().cloned()));
            // It spends the program's whole time in waiting.
            let own_limits = RunLimits { time: self.limits.time + limits.time, ..self.limits };
            runner.relay(
                (&self.build.program, &arguments, own_limits),
                (&folder, channel),
                (line, from_program),
                |run| self.finding(run, &folder, credit_use),
            )
        })
    }

    fn finding(
        &self,
        run: &FinishedRun,
        folder: &ScratchFolder,
        credit_use: CreditUse,
    ) -> io::Result<Finding> {
        let Self { name, protocol, .. } = self;
        let ruling = match protocol {
            Protocol::Kattis => ruling_for_kattis(run, folder),
            Protocol::Testlib => ruling_for_testlib(run, credit_use),
            Protocol::Cms => ruling_for_cms(run),
        };
        let ValidatorRuling { verdict, credit, message } = ruling
            .and_then(|ruling| ruling.within(credit_use))
            .map_err(|cause| io::Error::other(format!("the package's validator {name} {cause}")))?;
        let message = match message.trim() {
            "" if verdict != Verdict::Ok => "the package's validator rejects the output",
            message => message,
        };
        Ok(Finding { credit, ..Finding::new(verdict, cut_short(message, MESSAGE_CHARS)) })
    }
}

impl ValidatorRuling {
    fn within(self, credit_use: CreditUse) -> Result<Self, String> {
        match (self.credit, credit_use) {
            (None, CreditUse::Required) if self.verdict == Verdict::Ok => {
                Err("has given no score".to_owned())
            }
            (None, _) | (Some(Award::Points(_)), CreditUse::Required) => Ok(self),
            (Some(Award::Share(0.0..=1.0)), CreditUse::UpTo(_)) => Ok(self),
            (Some(Award::Points(points)), CreditUse::UpTo(most))
                if (0.0..=most + ROUNDING).contains(&points) =>
            {
                Ok(self)
            }
            (Some(Award::Share(number) | Award::Points(number)), _) => Err(format!(
                "has given the score {number}, which the package does not allow on this test"
            )),
        }
    }
}

fn first_words(file: impl Read) -> String {
    let mut start = Vec::new();
    let _ = file.take(4 << 10).read_to_end(&mut start);
    String::from_utf8_lossy(&start).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn first_number(text: &str) -> Result<f64, String> {
    let number = text.split(' ').next().and_then(|word| word.parse().ok());
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("has given `{text}` as a score"))
}

/// Why a run gives no ruling. Status 126 and 127 are a shell's, for what it could not start.
fn failure(run: &FinishedRun) -> String {
    let is_unreachable = matches!(run.ending, Ending::Exited(126 | 127));
    run.describe() + if is_unreachable { "; --allow-read PATH lets it read more" } else { "" }
}

fn ruling_for_kattis(run: &FinishedRun, folder: &ScratchFolder) -> Result<ValidatorRuling, String> {
    let read = |name: &str| folder.open(&format!(".feedback/{name}.txt")).map(first_words);
    let number = |name: &str| read(name).map(|text| first_number(&text)).transpose();
    let message = read("judgemessage").unwrap_or_default();
    let (verdict, credit) = match run.ending {
        Ending::Exited(42) => (
            Verdict::Ok,
            number("score")?.map(Award::Points).or(number("score_multiplier")?.map(Award::Share)),
        ),
        Ending::Exited(43) => (Verdict::Wrong, None),
        _ if message.is_empty() => return Err(failure(run)),
        _ => return Err(format!("{}: {message}", failure(run))),
    };
    Ok(ValidatorRuling { verdict, credit, message })
}

fn ruling_for_testlib(run: &FinishedRun, credit_use: CreditUse) -> Result<ValidatorRuling, String> {
    let message = run.stderr_tail().join(" ");
    let (verdict, credit) = match run.ending {
        // Its exit status is then its share, which judges scale differently.
        _ if message.starts_with("partially correct") => {
            return Err("has ruled `_pc`, which perfectplay does not implement".to_owned());
        }
        Ending::Exited(0) => (Verdict::Ok, None),
        // A wrong answer, a wrong format, extra output, or an output that ends too soon.
        Ending::Exited(1 | 2 | 4 | 8) => (Verdict::Wrong, None),
        Ending::Exited(7) => {
            let points = first_number(message.trim_start_matches("points "))?;
            let is_short = matches!(credit_use, CreditUse::UpTo(most) if points < most - ROUNDING);
            (if is_short { Verdict::Partial } else { Verdict::Ok }, Some(Award::Points(points)))
        }
        _ => return Err(failure(run)),
    };
    Ok(ValidatorRuling { verdict, credit, message })
}

fn ruling_for_cms(run: &FinishedRun) -> Result<ValidatorRuling, String> {
    if run.ending != Ending::Exited(0) {
        return Err(failure(run));
    }
    let (verdict, credit) = match first_number(&first_words(&run.stdout))? {
        1.0 => (Verdict::Ok, None),
        0.0 => (Verdict::Wrong, None),
        share => (Verdict::Partial, Some(Award::Share(share))),
    };
    let message = run.stderr_tail().join(" ");
    Ok(ValidatorRuling {
        verdict,
        credit,
        message: message.trim_start_matches("translate:").to_owned(),
    })
}
