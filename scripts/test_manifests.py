"""Run manifests.py on a copy of the real manifests, as a release does."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
SCRIPT = "scripts/manifests.py"
MANIFESTS = ("action.yml", ".github/actions/review/action.yml")
DIGEST = "sha256:" + "0123456789abcdef" * 4
IMAGE = f"registry.example/some-org/review-action@{DIGEST}"


def texts(root: Path) -> list[str]:
    return [(root / name).read_text(encoding="utf-8") for name in MANIFESTS]


class Manifests(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in (SCRIPT, *MANIFESTS):
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.root / name)

    def script(self, *args: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(self.root / SCRIPT), *args]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_the_committed_copy_is_current(self) -> None:
        (self.root / MANIFESTS[1]).unlink()
        self.assertEqual(self.script().returncode, 0)
        self.assertTrue(texts(self.root) == texts(ROOT), f"run {SCRIPT}")

    def test_both_manifests_build_the_same_dockerfile(self) -> None:
        for name, text in zip(MANIFESTS, texts(ROOT), strict=True):
            image = (ROOT / name).parent / yaml.safe_load(text)["runs"]["image"]
            self.assertEqual(image.resolve(strict=True), ROOT / "Dockerfile")

    def test_a_release_changes_only_the_image_of_both(self) -> None:
        self.assertEqual(self.script("--image", IMAGE).returncode, 0)
        expected = yaml.safe_load(texts(ROOT)[0])
        expected["runs"]["image"] = f"docker://{IMAGE}"
        for text in texts(self.root):
            self.assertEqual(yaml.safe_load(text), expected)

    def test_the_reusable_workflow_uses_the_manifest_that_gets_pinned(self) -> None:
        workflow = (ROOT / ".github/workflows/review.yml").read_text(encoding="utf-8")
        folders = re.findall(r"uses: \$/(\S+)", workflow)
        self.assertEqual({f"{name}/action.yml" for name in folders}, {MANIFESTS[1]})

    def test_an_image_that_is_not_pinned_is_refused(self) -> None:
        for image in (
            "",
            "registry.example/some-org/review-action:v1",
            f"registry.example/Some-Org/review-action@{DIGEST}",
            "registry.example/some-org/review-action@null",
            IMAGE[:-1],
            IMAGE + "\n",
        ):
            with self.subTest(image=image):
                result = self.script("--image", image)
                self.assertEqual(result.returncode, 2)
                self.assertIn("is not a lower-case NAME@sha256", result.stderr)
                self.assertEqual(texts(self.root), texts(ROOT))

    def test_a_release_commit_is_not_pinned_again(self) -> None:
        self.script("--image", IMAGE)
        released = texts(self.root)
        result = self.script("--image", IMAGE.replace("some-org", "other-org"))
        self.assertEqual(result.returncode, 2)
        self.assertIn("needs one 'image: Dockerfile', and has 0", result.stderr)
        self.assertEqual(texts(self.root), released)
