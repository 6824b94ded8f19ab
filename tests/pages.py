"""The examples in the manual's pages, and a way to run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, heading=None):
    """(language, code) for each block of a page, or of one section of it."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def run_example(language, code, folder, status=0, environment=None):
    """Run shell or Python code as a reader would, and return what it printed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = [sys.executable] if language == "python" else ["bash", "-e", "-o", "pipefail"]
    environment = environment or os.environ | {"PATH": path}
    done = subprocess.run([*program, "-c", code], cwd=folder, env=environment, capture_output=True, timeout=240)
    assert done.returncode == status, done.stderr.decode()
    return done.stdout.decode()
