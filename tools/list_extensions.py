#!/usr/bin/env python3
"""Rewrites the lists that end docs/conformance.md from the extensions in src/gl/entry_points.txt."""

import argparse
import sys
import textwrap
from pathlib import Path

from gl_registry import COMPAT, DESKTOP, ES, read_annotations

ROOT = Path(__file__).resolve().parents[1]
HEADINGS = {DESKTOP | ES: "Everywhere", DESKTOP: "OpenGL, both profiles", COMPAT: "The compatibility profile",
            ES: "OpenGL ES", COMPAT | ES: "Compatibility and ES"}


def lists() -> str:
    groups: dict[int, list[str]] = {apis: [] for apis in HEADINGS}
    for name, apis in sorted(read_annotations(ROOT / "src/gl/entry_points.txt").extensions.items()):
        groups[apis].append(f"`{name.removeprefix('GL_')}`")
    return "\n".join(textwrap.fill(f"**{HEADINGS[apis]}:** {', '.join(names)}.", 120) + "\n"
                     for apis, names in groups.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if they are out of date")
    checks = parser.parse_args().check
    page = ROOT / "docs/conformance.md"
    old = page.read_text("utf-8")
    new = old[:old.index("**Everywhere:**")] + lists()
    if not checks:
        page.write_text(new, "utf-8")
    elif new != old:
        sys.exit("docs/conformance.md lists other extensions than the driver has: run tools/list_extensions.py")


if __name__ == "__main__":
    main()
