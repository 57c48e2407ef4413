//! The gRPC services: our `SolverService`, health and reflection.
//!
//! Each method reserves room for its reply, has the work done, and sends the reply in that room. For
//! rules files the work comes first, since only it tells the size.

mod solve;
mod solve_stream;
mod status;

use std::sync::Arc;

use perfectplay_proto::service::solver_service_server::{SolverService, SolverServiceServer};
use perfectplay_proto::{DESCRIPTORS, Encoded, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};
use tonic_health::server::HealthReporter;

use crate::call::{Call, server_bug};
use crate::work::analyze;

/// For the embedded server, whose only caller needs nothing else.
pub(crate) fn solver_only() -> Routes {
    // A layer has already held each message to our limit.
    Routes::new(SolverServiceServer::new(Service).max_decoding_message_size(usize::MAX)).prepare()
}

/// All the services, and the means to change what the health service says.
pub(crate) async fn all() -> (HealthReporter, Routes) {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<SolverServiceServer<Service>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors were built with this program";
    let services = solver_only()
        .add_service(health)
        .add_service(reflection().build_v1().expect(valid))
        .add_service(reflection().build_v1alpha().expect(valid));
    (reporter, services.prepare())
}

struct Service;

#[tonic::async_trait]
impl SolverService for Service {
    async fn solve(&self, request: Request<Encoded>) -> Result<Response<Encoded>, Status> {
        let call = call_of(&request)?;
        let request = call.claim(request.into_inner()).ok_or_else(server_bug)?;
        Ok(Response::new(call.outbox.hand_over(solve::solve(&call, request).await?)))
    }

    type SolveStreamStream = solve_stream::Replies;

    async fn solve_stream(
        &self,
        request: Request<Streaming<Encoded>>,
    ) -> Result<Response<Self::SolveStreamStream>, Status> {
        Ok(Response::new(solve_stream::solve_stream(call_of(&request)?, request.into_inner())))
    }

    async fn analyze(&self, request: Request<Encoded>) -> Result<Response<Encoded>, Status> {
        let call = call_of(&request)?;
        let request = call.claim(request.into_inner()).ok_or_else(server_bug)?;
        let reply = analyze(&call.state.workers, &call.cancel, request, &call.reply_memory).await?;
        Ok(Response::new(call.outbox.hand_over(reply)))
    }

    async fn get_status(
        &self,
        request: Request<v1::GetStatusRequest>,
    ) -> Result<Response<v1::GetStatusResponse>, Status> {
        Ok(Response::new(status::status(&call_of(&request)?.state)))
    }
}

/// What the layers have admitted.
fn call_of<T>(request: &Request<T>) -> Result<Arc<Call>, Status> {
    request.extensions().get().cloned().ok_or_else(server_bug)
}
