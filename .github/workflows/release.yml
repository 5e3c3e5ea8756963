# Releases the version in Cargo.toml. See docs/releasing.md.
name: Release

on: workflow_dispatch

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

env:
  REVIEW_ACTION_SOURCE: ${{ github.repository }}@${{ github.sha }} # Built into `init`.

defaults:
  run:
    shell: bash # Named, it runs with pipefail.

jobs:
  ci:
    uses: $/.github/workflows/ci.yml
    permissions:
      contents: read

  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      tag: ${{ steps.names.outputs.tag }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # For the tags.
      - id: names
        name: Name the tag and the image
        env:
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: |
          if [[ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]]; then
            echo "::error::Run this workflow on the default branch."
            exit 1
          fi
          tag="v$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[0].version')"
          if git show-ref --quiet --verify "refs/tags/$tag"; then
            echo "::error::$tag exists. Raise the version in Cargo.toml."
            exit 1
          fi
          echo "tag=$tag" >>"$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"

  linux:
    needs: [ci, plan]
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
    env:
      TARGET: ${{ matrix.target }}
      BUILD: ${{ needs.plan.outputs.image }}:${{ needs.plan.outputs.tag }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the image
        run: |
          docker build --provenance=false --tag "$BUILD" --build-arg REVIEW_ACTION_SOURCE \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .
      - name: Hold the image to 5 MB compressed
        run: |
          bytes="$(docker save "$BUILD" | gzip | wc -c)"
          echo "The image is $bytes bytes compressed."
          ((bytes <= 5000000))
      - name: Pack the image's binary as the CLI
        run: |
          docker run --rm "$BUILD" --version
          docker cp "$(docker create "$BUILD"):/review-action" "$RUNNER_TEMP/review-action"
          scripts/pack-cli.sh "$RUNNER_TEMP/review-action" "$TARGET"
      - name: Log in to the image registry
        env:
          GH_TOKEN: ${{ github.token }}
        run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      - name: Push the image
        # publish joins the images by digest, since a tag could move in between.
        run: |
          docker push "$BUILD"
          docker inspect --format '{{index .RepoDigests 0}}' "$BUILD" >"dist/$TARGET.image"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: release-${{ matrix.target }}
          path: dist
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  macos:
    needs: [ci, plan]
    strategy:
      matrix:
        target: [aarch64-apple-darwin, x86_64-apple-darwin]
    runs-on: macos-15
    timeout-minutes: 30
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install the Rust that Cargo.toml names
        run: scripts/install-rust.sh
      - name: Build and pack the CLI
        run: |
          rustup target add "$TARGET"
          cargo build --release --locked --bin review-action --target "$TARGET"
          scripts/pack-cli.sh "target/$TARGET/release/review-action" "$TARGET"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: release-${{ matrix.target }}
          path: dist
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  publish:
    needs: [plan, linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # The tag and the release.
      packages: write
      attestations: write
      id-token: write # Signs the attestations.
    env:
      TAG: ${{ needs.plan.outputs.tag }}
      IMAGE: ${{ needs.plan.outputs.image }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: release-*
          merge-multiple: true
          path: dist
      - name: Log in to the image registry
        env:
          GH_TOKEN: ${{ github.token }}
        run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      - id: index
        name: Join the images
        run: |
          mapfile -t images < <(cat dist/*.image)
          docker buildx imagetools create --tag "$IMAGE:$TAG" "${images[@]}"
          digest="$(docker buildx imagetools inspect "$IMAGE:$TAG" --format '{{json .Manifest}}' | jq -r .digest)"
          echo "digest=$digest" >>"$GITHUB_OUTPUT"
      - name: Pull the image as a runner would, with no login
        env:
          DIGEST: ${{ steps.index.outputs.digest }}
        run: |
          docker logout ghcr.io
          if ! docker pull "$IMAGE@$DIGEST"; then
            echo "::error::Runners cannot pull $IMAGE. Make the package public, then re-run this job."
            exit 1
          fi
      - name: Write checksums
        working-directory: dist
        run: sha256sum -- *.tar.gz >SHA256SUMS
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.index.outputs.digest }}
      - name: Commit the digest, tag it and publish
        env:
          DIGEST: ${{ steps.index.outputs.digest }}
          GH_TOKEN: ${{ github.token }}
        # Only the tag is pushed. The branch goes on building from its Dockerfile.
        run: |
          scripts/manifests.py --image "$IMAGE@$DIGEST"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --all --message "Release $TAG" --message "Run the image built from $GITHUB_SHA, so that jobs need not compile."
          gh auth setup-git
          git push origin "HEAD:refs/tags/$TAG"
          gh release create "$TAG" dist/*.tar.gz dist/SHA256SUMS --verify-tag --generate-notes \
            --notes "\`uses: $GITHUB_REPOSITORY@$(git rev-parse HEAD) # $TAG\`"
