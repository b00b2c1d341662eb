#!/usr/bin/env python3
"""Times the whole `clipspace render` command, from one triangle to two million, on Clipspace and the system's driver.

The phases are the tool's own (--timings). "process" is the rest: loading libraries, and exiting.
"""

import argparse
import math
import resource
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Point = tuple[float, float, float]
Face = tuple[int, int, int]
PHASES = ["load", "driver", "shaders", "draw", "write", "process"]


def knobbly_ring(triangles: int) -> tuple[list[Point], list[Face]]:
    """A closed surface with shared vertices and no normals, as scans are."""
    if triangles == 1:
        return [(-1, -1, 0), (1, -1, 0), (0, 1, 0)], [(0, 1, 2)]
    side = round(math.sqrt(triangles / 2))
    points: list[Point] = []
    faces: list[Face] = []
    for row in range(side):
        for column in range(side):
            around, across = math.tau * row / side, math.tau * column / side
            thickness = 0.4 + 0.03 * math.sin(12 * around) * math.sin(6 * across)
            reach = 1 + thickness * math.cos(across)
            points.append((reach * math.cos(around), reach * math.sin(around), thickness * math.sin(across)))
            a, b, c, d = ((row + i) % side * side + (column + j) % side for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
            faces += [(a, b, c), (a, c, d)]
    return points, faces


def as_obj(points: list[Point], faces: list[Face]) -> bytes:
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}\n" for x, y, z in points]
    lines += [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces]
    return "".join(lines).encode()


def as_ply(points: list[Point], faces: list[Face]) -> bytes:
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    return b"".join([header.encode(), *(struct.pack("<3f", *point) for point in points),
                     *(struct.pack("<B3i", 3, *face) for face in faces)])


def as_stl(points: list[Point], faces: list[Face]) -> bytes:
    def facet(a: Point, b: Point, c: Point) -> bytes:
        u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
        normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
        length = math.hypot(*normal)
        return struct.pack("<12f2x", *(x / length for x in normal), *a, *b, *c)

    return b"".join([struct.pack("<80xI", len(faces)), *(facet(points[a], points[b], points[c]) for a, b, c in faces)])


def as_obj_with_material(points: list[Point], faces: list[Face]) -> bytes:
    """The tool reads bare geometry itself. A material sends the same mesh through Assimp."""
    return b"usemtl plain\n" + as_obj(points, faces)


FORMATS: dict[str, Callable[[list[Point], list[Face]], bytes]] = {
    "obj": as_obj, "ply": as_ply, "stl": as_stl, "assimp.obj": as_obj_with_material,
}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(tool: Path, model: Path, driver: str) -> dict[str, float]:
    command = [str(tool), "render", str(model), "--driver", driver, "--timings", "-o", str(model.with_suffix(".png"))]
    start, cpu_start = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, capture_output=True, text=True)
    total, cpu = 1e3 * (time.perf_counter() - start), 1e3 * (cpu_seconds() - cpu_start)
    if done.returncode:
        sys.exit(done.stderr)
    phases = {line.split()[0]: float(line.split()[1]) for line in done.stderr.splitlines() if line.endswith(" ms")}
    return {**phases, "process": total - sum(phases.values()), "total": total, "cpu": cpu}


def measure(tool: Path, model: Path, drivers: list[str], rounds: int) -> None:
    """The drivers take turns, after one run each that fills the file cache and Mesa's shader cache."""
    runs = [[run_once(tool, model, driver) for driver in drivers] for _ in range(1 + rounds)][1:]
    for index, driver in enumerate(drivers):
        medians = (statistics.median(run[index][name] for run in runs) for name in [*PHASES, "total", "cpu"])
        print(f"{model.name:20}{driver:10}" + "".join(f"{value:9.1f}" for value in medians), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path(__file__).resolve().parents[1] / "build/clipspace")
    parser.add_argument("--triangles", type=int, nargs="+", default=[1, 2_000, 20_000, 200_000, 2_000_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--drivers", nargs="+", choices=["clipspace", "system"], default=["clipspace", "system"])
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    print("Milliseconds for one 800x600 picture with 4 samples; the median of each column.")
    print(f"{'model':20}{'driver':10}" + "".join(f"{name:>9}" for name in [*PHASES, "total", "cpu"]))
    with tempfile.TemporaryDirectory() as folder:
        for triangles in args.triangles:
            points, faces = knobbly_ring(triangles)
            for extension in args.formats:
                model = Path(folder, f"{triangles}.{extension}")
                model.write_bytes(FORMATS[extension](points, faces))
                measure(args.tool, model, args.drivers, args.rounds)


if __name__ == "__main__":
    main()
