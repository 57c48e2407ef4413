//! Shows why a jury's answer is wrong: with the best move of the case at fault.

use std::collections::VecDeque;

use perfectplay_games::commentary;
use perfectplay_problem::{Position, RefusalCode};

use crate::{ANALYSES_AHEAD, File, FileSolver, Finding, PendingAnalysis};

/// The findings on a jury's tests, in order. The best moves for wrong answers are asked for several
/// at a time, since each takes a round trip to the server.
pub(crate) struct JuryFindings<'a> {
    solver: &'a FileSolver<'a>,
    findings: Vec<Finding>,
    pending: VecDeque<PendingEvidence<'a>>,
}

struct PendingEvidence<'a> {
    /// The index of its finding.
    finding: usize,
    position: Position,
    analysis: PendingAnalysis<'a>,
}

impl<'a> JuryFindings<'a> {
    pub(crate) fn new(solver: &'a FileSolver<'a>) -> Self {
        Self { solver, findings: Vec::new(), pending: VecDeque::new() }
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Adds the result of comparing the answer file of `input` with the truth.
    pub(crate) fn add_comparison(&mut self, input: &File, finding: Finding) {
        let case = finding.case.filter(|_| !self.solver.outputs().may_differ());
        if let Some(position) = case.and_then(|case| self.position_in(input, case)) {
            self.settle_down_to(ANALYSES_AHEAD - 1);
            let analysis = self.solver.oracle.start_analysis(&position);
            self.pending.push_back(PendingEvidence {
                finding: self.findings.len(),
                position,
                analysis,
            });
        }
        self.add(finding);
    }

    pub(crate) fn finish(mut self) -> Vec<Finding> {
        self.settle_down_to(0);
        self.findings
    }

    fn position_in(&self, input: &File, case: u64) -> Option<Position> {
        let item = input.read(|source| self.solver.reader(source).nth(case as usize - 1));
        Some(item.ok()??.ok()?.1)
    }

    fn settle_down_to(&mut self, most_pending: usize) {
        let settled = self.pending.len().saturating_sub(most_pending);
        for pending in self.pending.drain(..settled) {
            let finding = &mut self.findings[pending.finding];
            finding.evidence = Some(pending.wait().into());
        }
    }
}

impl PendingEvidence<'_> {
    fn wait(self) -> String {
        let refusal = match (self.analysis)() {
            Ok(analysis) => return commentary(&self.position).evidence(&analysis),
            Err(refusal) => refusal,
        };
        if refusal.code() == RefusalCode::OverLimit
            && let Some(evidence) = commentary(&self.position).evidence_without_analysis()
        {
            return evidence;
        }
        format!("no best move is shown: {refusal}")
    }
}
