#!/usr/bin/env bash
# Builds the image, checks its size, and runs tests/it/container.rs in it against the fake GitHub. Linux only.
# It uses Docker if an engine answers. Otherwise it needs root, buildah, podman, runc and debootstrap, and
# pulls no image. DEBIAN_MIRROR then replaces debootstrap's default.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly IMAGE=localhost/review-action:test
readonly MAX_COMPRESSED_BYTES=5000000

scratch="$(mktemp -d)"
trap 'rm -rf --one-file-system "$scratch"' EXIT

fail() {
  echo "$1" >&2
  exit 1
}

# Stands in for the Dockerfile's Rust image: Debian, gcc, and this machine's toolchain.
make_builder() {
  local root="$scratch/builder" container
  debootstrap --variant=minbase --include=ca-certificates,gcc,libc6-dev \
    bookworm "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >"$scratch/log" || fail "$(tail "$scratch/log")"
  cp -a "$(rustc --print sysroot)"/{bin,lib} "$root/usr/local/"
  container="$(buildah from scratch)"
  buildah add --quiet "$container" "$root" /
  buildah config --env PATH=/usr/local/bin:/usr/bin:/bin "$container"
  buildah commit --quiet --rm "$container" "$1"
}

build_without_docker() {
  local tool builder
  for tool in buildah podman runc debootstrap; do
    command -v "$tool" >/dev/null || fail "No Docker engine answers, and $tool is not installed."
  done
  ((EUID == 0)) || fail "No Docker engine answers, and debootstrap needs root."
  builder="localhost/review-action-builder:$(rustc --version | cut -d ' ' -f 2)"
  podman image exists "$builder" || make_builder "$builder"

  # The crates are fetched out here, where cargo has this machine's proxy and certificates.
  mkdir "$scratch/cargo"
  cargo vendor --quiet --locked --respect-source-config "$scratch/cargo/vendor"
  printf '%s\n' 'source.crates-io.replace-with = "vendor"' 'source.vendor.directory = "/.cargo/vendor"' \
    >"$scratch/cargo/config.toml"
  # crun, the default runtime, refuses a host with hybrid cgroups.
  buildah build --runtime runc --pull-never --network none --volume "$scratch/cargo:/.cargo:ro" \
    --build-arg "BUILDER=$builder" --tag "$IMAGE" .
}

if docker info >/dev/null 2>&1; then
  engine=(docker) flags=()
  docker build --tag "$IMAGE" .
else
  # podman's default limits can be more than a host allows.
  engine=(podman --runtime runc) flags=(--ulimit nofile=1024:1024 --ulimit nproc=1024:1024 --http-proxy=false)
  build_without_docker
fi

bytes="$("${engine[@]}" save "$IMAGE" | gzip | wc -c)"
echo "The image took $SECONDS s to build, and is $bytes bytes compressed."
((bytes <= MAX_COMPRESSED_BYTES)) || fail "That is more than $MAX_COMPRESSED_BYTES."

CONTAINER_ENGINE="${engine[*]}" CONTAINER_FLAGS="${flags[*]}" CONTAINER_IMAGE="$IMAGE" \
  cargo test --locked --test it -- --ignored --nocapture container::
