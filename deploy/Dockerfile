# Build from the top of the repository:
#   docker build -f deploy/Dockerfile -t perfectplay .
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=scratch

FROM ${RUNTIME_IMAGE} AS runtime
USER 65532:65532
ENV PERFECTPLAY_LISTEN=[::]:50051 PERFECTPLAY_METRICS_LISTEN=[::]:9090
EXPOSE 50051 9090
HEALTHCHECK --interval=5s --timeout=4s --start-period=5s CMD ["/usr/local/bin/perfectplay", "ready"]
ENTRYPOINT ["/usr/local/bin/perfectplay"]
CMD ["serve"]

# Packs a binary that was built on this machine, and pulls no image:
#   deploy/pack target/release/perfectplay deploy/local
#   docker build -f deploy/Dockerfile --target local -t perfectplay .
FROM runtime AS local
COPY deploy/local/ /

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin perfectplay && deploy/pack target/release/perfectplay /packed

FROM runtime
COPY --from=build /packed/ /
