//! The files that make a judge score the folders as `grade` scores the subtasks.

use perfectplay_problem::Subtask;

use crate::package::KattisScoring;

impl KattisScoring {
    /// The path below `data` and the text of each such file.
    /// `tested` has the index of each subtask with a folder.
    pub(crate) fn settings_files(
        self,
        subtasks: &[Subtask],
        tested: &[usize],
    ) -> Vec<(String, String)> {
        let total: u64 = tested.iter().map(|&index| u64::from(subtasks[index].points)).sum();
        let groups = tested
            .iter()
            .map(|&index| (Subtask::folder(index, subtasks.len()), subtasks[index].points));
        match self {
            _ if tested.is_empty() => Vec::new(),
            Self::PassFail => Vec::new(),
            Self::Groups => {
                let groups = groups
                    .map(|(folder, points)| (folder, u64::from(points)))
                    .chain([("secret".to_owned(), total)]);
                groups
                    .map(|(folder, points)| {
                        (format!("{folder}/test_group.yaml"), format!("max_score: {points}\n"))
                    })
                    .collect()
            }
            Self::Legacy => {
                let file = |folder: &str, on_reject: &str, points: u64, flags: &str, more: &str| {
                    let text = format!(
                        "on_reject: {on_reject}\n{more}range: 0 {points}\ngrader_flags: {flags}\n"
                    );
                    (format!("{folder}testdata.yaml"), text)
                };
                let mut files = vec![
                    file("", "continue", total, "ignore_sample", ""),
                    file("sample/", "continue", 0, "first_error", "accept_score: 0\n"),
                    file("secret/", "continue", total, "first_error accept_if_any_accepted", ""),
                ];
                files.extend(groups.map(|(folder, points)| {
                    file(
                        &format!("{folder}/"),
                        "break",
                        points.into(),
                        "min",
                        &format!("accept_score: {points}\n"),
                    )
                }));
                files
            }
        }
    }
}
