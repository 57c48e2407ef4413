//! `GetStatus`: the server's limits, load and tables.

use prost::Message;
use tonic::Status;

use crate::memory::SMALL_REPLY_BYTES;
use crate::observe;
use crate::transport::call::{Call, Inbox};
use crate::work::Lane;

pub(crate) async fn get_status(call: &Call, inbox: Inbox) -> Result<(), Status> {
    inbox.only_message(call).await?;
    let room = call.reply_memory[Lane::Quick].reserve(SMALL_REPLY_BYTES).await;
    call.outbox.send(room.fill(observe::status(&call.state.snapshot()).encode_to_vec()));
    Ok(())
}
