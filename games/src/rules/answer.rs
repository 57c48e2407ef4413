//! Runs `answer` on one case, and searches each position that it asks about.

use perfectplay_rules::{Answering, Data, Fallible};

use super::session::Workspace;

pub(super) async fn answer(workspace: &mut Workspace, case: &Data) -> Fallible<String> {
    let mut answering = workspace.machine.answer(case, &mut workspace.asked).await?;
    loop {
        let question = match answering {
            Answering::Asks(question) => question,
            Answering::Done(text) => return Ok(text),
        };
        let value = {
            let (mut search, position) = workspace.search()?;
            search.value(question.ask, position).await?
        };
        answering = workspace.machine.reply(question, value, &mut workspace.asked).await?;
    }
}
