#!/usr/bin/env python3
"""Writes, for each call that the driver has, a function that makes it with arguments from the fuzzer's input.

The arguments are wrong in every way that GL must survive, but keep the promises that only a caller can: a count that
goes with a pointer is small, and so is one that would just make the call slow. See arguments.h.
"""

import argparse
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from typing import Iterator

from gl_registry import Call, Parameter, availability, read_annotations, read_registry

# The first rule whose pattern matches "CALL TYPE NAME" gives the argument.
RULES = [
    (r"\w+ GLDEBUGPROC\w* .*", "NULL"),
    (r"\w+ GLsync .*", "take_sync()"),
    (r"glCallList .*", "take_list()"),
    (r"glCallLists .* n", "take_list_count()"),
    (r"gl\w*Draw\w*Elements\w* GLenum type", "take_index_type()"),
    (r"gl(Draw\w+|ArrayElement) GLint (first|basevertex|i)", "take_vertex()"),
    (r"glPixelStore. .* param", "take_count()"),
    (r"glEvalMesh. GLint .*", "(GLint)take_below(12) - 3"),
    (r"\w+ GLenum \w+", "take_enum({group})"),
    (r"\w+ GLint internalformat", "take_enum({group})"),
    (r"\w+ GLbitfield \w+", "take_bits()"),
    (r"\w+ GLboolean \w+", "take_byte() & 1"),
    (r"\w+ const GLchar \*const ?\* .*", "take_strings()"),
    (r"\w+ const GLchar \* .*", "take_string()"),
    (r"\w+ const void \*const ?\* .*", "take_index_lists()"),
    (r"\w+ const void \* pointer", "take_array()"),
    (r"\w+ const void \* indices", "take_address(GL_ELEMENT_ARRAY_BUFFER_BINDING)"),
    (r"gl(\w*Image\w+|DrawPixels) const void \* .*", "take_address(GL_PIXEL_UNPACK_BUFFER_BINDING)"),
    (r"gl(\w*Image|Readn?Pixels) void \* .*", "take_pixel_output()"),
    (r"glShaderSource .* length", "NULL"),
    (r"\w+ const (GLsizei|GLint) \* (count|first|basevertex)", "take_counts()"),
    (r"\w+ const GLenum \* .*", "take_enums({group})"),
    (r"\w+ const GL(float|clampf) \* .*", "take_floats()"),
    (r"\w+ const GLdouble \* .*", "take_doubles()"),
    (r"\w+ const GLu?int \* .*", "take_integers()"),
    (r"\w+ const .*", "take_data()"),
    (r".*\*.*", "output"),
    (r"\w+ GL(float|double|clampf|clampd) .*", "take_float()"),
    (r"\w+ GLuint (?!mask|value|color|coords).*", "take_name()"),
    (r"\w+ GLint location", "take_name()"),
    (r"\w+ GLsizeiptr .*", "(GLsizeiptr)take_count() * 16"),
    (r"gl(Viewport|Scissor) .*", "take_integer()"),
    (r"gl\w*(Storage|Multisample|Copy)\w* GLsizei (width|height|depth)", "take_extent()"),
    (r"\w+ (GLsizei \w+|GLint (.?stride|.?order|size))", "take_count()"),
    (r".*", "take_integer()"),
]


def argument(call: Call, parameter: Parameter, group: str) -> str:
    text = f"{call.name} {parameter.type} {parameter.name}"
    return next(rule for pattern, rule in RULES if re.fullmatch(pattern, text)).format(group=group)


def caller(call: Call, groups: list[str]) -> Iterator[str]:
    types = ", ".join(parameter.type for parameter in call.parameters) or "void"
    yield f"static void call_{call.name}(void)\n{{"
    for parameter, group in zip(call.parameters, groups):
        yield f"    {parameter.type} {parameter.name} = ({parameter.type})({argument(call, parameter, group)});"
    values = ", ".join(parameter.name for parameter in call.parameters)
    made = f'(({call.result} (*)({types}))eglGetProcAddress("{call.name}"))({values})'
    yield f"    {'last_sync = ' if call.result == 'GLsync' else ''}{made};\n}}"


def source(registry_path: Path, notes_path: Path) -> Iterator[str]:
    notes = read_annotations(notes_path)
    registry = read_registry(registry_path, notes)
    root = ElementTree.parse(registry_path).getroot()
    apis = availability(root, notes)
    members: dict[str, list[str]] = {}
    for enum in root.iterfind("enums/enum"):
        if apis.get(enum.get("name", "")) and not enum.get("type") == "ull":
            for group in enum.get("group", "").split(",") + ["Any"]:
                members.setdefault(group, []).append(enum.get("value", ""))
    members.pop("")
    groups = {command.findtext("proto/name"): [parameter.get("group", "") for parameter in command.iterfind("param")]
              for command in root.iterfind("commands/command")}
    yield '#include "fuzz/arguments.h"'
    for group, values in members.items():
        yield f"const Enums enums_{group} = {{(const GLenum[]){{{', '.join(values)}}}, {len(values)}}};"
    calls = [call for call in registry.calls if call.apis]
    for call in calls:
        yield from caller(call, [f"&enums_{group if group in members else 'Any'}" for group in groups[call.name]])
    # The hundreds of calls that only give a vertex's attributes would crowd out the rest.
    crowd = re.compile(r"[1-4]N?u?[bsifd]v?$")
    steps = [f"call_{call.name}" for call in calls for _ in range(1 if crowd.search(call.name) else 4)]
    yield f"Step *const every_call[] = {{{', '.join(steps)}}};\nconst size_t every_call_count = {len(steps)};"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="gl.xml")
    parser.add_argument("annotations", type=Path, help="entry_points.txt")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    arguments.output.write_text("\n".join(source(arguments.registry, arguments.annotations)) + "\n")


if __name__ == "__main__":
    main()
