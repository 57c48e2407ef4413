# Three replicas behind HAProxy, on one loopback port. Start it with deploy/up.
x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  replica:
    <<: *confined
    image: ${PERFECTPLAY_IMAGE:-perfectplay}
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    deploy:
      replicas: 3
    environment:
      PERFECTPLAY_TOKEN_FILE: /run/secrets/token
      PERFECTPLAY_WORKERS: ${PERFECTPLAY_WORKERS:-2}
      PERFECTPLAY_TABLE_MEMORY: ${PERFECTPLAY_TABLE_MEMORY:-256MiB}
    secrets: [token]
    # Longer than the drain of 20s.
    stop_grace_period: 25s

  proxy:
    <<: *confined
    image: ${HAPROXY_IMAGE:-haproxy:2.8}
    user: "65532:65532"
    entrypoint: [haproxy, -W, -db, -f, /etc/haproxy.cfg]
    volumes: ["./haproxy.cfg:/etc/haproxy.cfg:ro"]
    labels: {perfectplay.proxy-checksum: "${PERFECTPLAY_PROXY_CHECKSUM:-}"}
    ports: ["127.0.0.1:${PERFECTPLAY_PORT:-50051}:50051"]

secrets:
  token:
    file: secrets/token
