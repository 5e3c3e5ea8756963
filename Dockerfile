# Any Debian-based image with cargo, gcc and CA certificates can stand in, on amd64 or arm64.
ARG BUILDER=rust:1.95.0-slim-bookworm@sha256:d7482085ff5b415f84dba5647ae71606650bdef00db7aeb69f4b3d170c3e4082

FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# REPOSITORY@COMMIT, which `init` writes into workflows. The release workflow sets it.
ARG REVIEW_ACTION_SOURCE
# Naming the target keeps crt-static away from procedural macros, which cannot be static.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static" \
       cargo build --release --locked --bin review-action --target "$target" \
    && cp "target/$target/release/review-action" /review-action

# No USER: the runner's mounts are writable only by their owner and root.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /review-action /review-action
ENTRYPOINT ["/review-action"]
