//! `Analyze`: the value of every move in one position.

use tonic::Status;

use crate::memory::SMALL_REPLY_BYTES;
use crate::transport::call::{Call, Inbox};
use crate::work::{Lane, PlannedBatch, analysis_lane, analyze_case, is_of_rules, run_analysis};

/// Every game keeps its analyses below this.
const LARGEST_REPLY: usize = 2_000_000;

pub(crate) async fn analyze(call: &Call, inbox: Inbox) -> Result<(), Status> {
    let (request, workers) = (inbox.only_message(call).await?, &call.state.workers);
    if is_of_rules(workers, &request.bytes) {
        let batch = PlannedBatch::plan(workers, request).await?;
        call.outbox.send(analyze_case(workers, batch, &call.reply_memory).await?);
        return Ok(());
    }
    let lane = analysis_lane(workers, &request.bytes);
    let most_bytes = match lane {
        Lane::Quick => SMALL_REPLY_BYTES,
        Lane::Slow => LARGEST_REPLY,
    };
    let room = call.reply_memory[lane].reserve(most_bytes).await;
    call.outbox.send(room.fill(run_analysis(workers, &call.cancel, lane, request).await?));
    Ok(())
}
