# One static executable and nothing else: no shell, no root, no state.
#   docker build -t unbrowser .
#   docker run --rm -i unbrowser                                  MCP on standard input and output
#   docker run --rm unbrowser navigate https://example.com --json
# It builds natively on amd64 and arm64.

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# A static glibc keeps its allocator, which is much faster than musl's, and still resolves names from
# /etc/hosts and DNS. Naming the target keeps the flag away from build scripts and macros.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static" \
        cargo build --locked --profile dist --target "$target" --package unbrowser --bin unbrowser \
    && cp "target/$target/dist/unbrowser" /unbrowser

# The executable carries Mozilla's root certificates. To trust others, mount them and set SSL_CERT_FILE.
FROM scratch
ARG MCP_SERVER_NAME=""
LABEL org.opencontainers.image.title="unbrowser" \
    org.opencontainers.image.description="A stateful, non-visual web runtime for AI agents" \
    org.opencontainers.image.licenses="Apache-2.0" \
    io.modelcontextprotocol.server.name="$MCP_SERVER_NAME"
COPY --from=build /unbrowser /unbrowser
COPY LICENSE /LICENSE
USER 65532:65532
ENTRYPOINT ["/unbrowser"]
CMD ["--mcp"]
