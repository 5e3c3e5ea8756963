#!/usr/bin/env python3
"""Write the reusable workflow's copy of action.yml, and pin both for a release.

A workflow can name an action of its own repository (`uses: $/folder`) only in a
subfolder, hence the copy. Run this with no arguments after editing action.yml.
"""

import argparse
import re
from pathlib import Path

MANIFEST = Path("action.yml")
COPY = Path(".github/actions/review/action.yml")
HEADER = "# Written by scripts/manifests.py from the action.yml at the root.\n"
# zizmor takes a Dockerfile in another folder for the name of an image.
ROOT_DOCKERFILE = "../../../Dockerfile # zizmor: ignore[unpinned-images]"
IMAGE_LINE = re.compile(r"^  image: Dockerfile$", re.MULTILINE)
PINNED_IMAGE = re.compile(r"[a-z0-9][a-z0-9._:/-]*@sha256:[0-9a-f]{64}")


def with_image(manifest: str, image: str) -> str:
    """Return the manifest with `image` in place of the Dockerfile."""
    rewritten, count = IMAGE_LINE.subn(f"  image: {image}", manifest)
    if count != 1:
        raise ValueError(f"{MANIFEST} needs one 'image: Dockerfile', and has {count}")
    return rewritten


def render(manifest: str, image: str | None) -> dict[Path, str]:
    """Return the files to write. With no image, both build the Dockerfile."""
    if image is None:
        return {COPY: HEADER + with_image(manifest, ROOT_DOCKERFILE)}
    if not PINNED_IMAGE.fullmatch(image):
        raise ValueError(f"{image!r} is not a lower-case NAME@sha256:DIGEST")
    pinned = with_image(manifest, f"docker://{image}")
    return {MANIFEST: pinned, COPY: HEADER + pinned}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image", help="the published image, as NAME@sha256:DIGEST")
    image = parser.parse_args().image
    root = Path(__file__).resolve().parent.parent
    try:
        files = render((root / MANIFEST).read_text(encoding="utf-8"), image)
    except ValueError as error:
        parser.error(str(error))
    for path, text in files.items():
        (root / path).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
