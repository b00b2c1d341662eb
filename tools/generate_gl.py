#!/usr/bin/env python3
"""Writes the glue of the GL layer: enums, prototypes, entry points, list recorders and tables.

A call is implemented if a C file of the layer defines its function, or the function that its family calls. Every call
of our versions and extensions must be.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

from gl_registry import COMPAT, Annotations, Call, Parameter, Registry, read_annotations, read_registry

TYPE_ENUMS = {
    "GLboolean": "GL_BOOL", "GLbyte": "GL_BYTE", "GLubyte": "GL_UNSIGNED_BYTE", "GLshort": "GL_SHORT",
    "GLushort": "GL_UNSIGNED_SHORT", "GLint": "GL_INT", "GLuint": "GL_UNSIGNED_INT", "GLint64": "GL_INT64_ARB",
    "GLuint64": "GL_UNSIGNED_INT64_ARB", "GLfloat": "GL_FLOAT", "GLdouble": "GL_DOUBLE",
}
LOOKUP_SLOTS = 8192
GATE_BITS = {"between": "GATE_VERTICES", "exact": "CALL_IS_EXACT"}
STATE_TABLE = re.compile(r"^STATE_TABLE\((\w+),", re.MULTILINE)
DEFINITION = re.compile(r"^(?!static)\w[\w *]*?\b(\w+)\(\s*Context \*ctx[^;{]*\{", re.MULTILINE)


def declarations(call: Call) -> list[str]:
    return [f"{parameter.type} {parameter.name}" for parameter in call.parameters]


def with_context(parameters: list[str]) -> str:
    return ", ".join(["Context *ctx"] + parameters)


def arguments_of(call: Call) -> str:
    return ", ".join(["ctx"] + [parameter.name for parameter in call.parameters])


def unused(call: Call, code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [f"    (void){parameter.name};" for parameter in call.parameters if parameter.name not in words]


def expand_family(call: Call, match: re.Match[str], template: str) -> str:
    def expand(mark: re.Match[str]) -> str:
        text = mark[0]
        if text == "@type":
            return TYPE_ENUMS[call.parameters[-1].base_type]
        if text == "@vector":
            return str(call.parameters[-1].is_pointer).lower()
        if text[0] == "$":
            return match[int(text[1])] or ""
        rest = call.parameters[int(text[1]):]
        if not text.endswith("...") or rest[0].is_pointer:
            return rest[0].name
        return f"(const {rest[0].type}[]){{{', '.join(parameter.name for parameter in rest)}}}"

    return re.sub(r"\$\d|@type|@vector|@\d(?:\.\.\.)?", expand, template)


def apply_rule(kind: str, call: Call, notes: Annotations) -> Optional[str]:
    """The text of the first rule of a kind that matches the call."""
    for pattern, template in notes.rules[kind]:
        if match := pattern.fullmatch(call.name):
            return expand_family(call, match, template)
    return None


def implementation(call: Call, notes: Annotations, defined: set[str]) -> Optional[str]:
    """The C expression that carries out the call, or None for a call that we do not advertise."""
    if not call.apis or apply_rule("absent", call, notes) is not None:
        return None
    if call.function in defined:
        return f"{call.function}({arguments_of(call)})"
    body = apply_rule("family", call, notes)
    if not body or body.partition("(")[0] not in defined:
        sys.exit(f"{call.name} is advertised, but has no function: define {body or call.function}")
    return body


def gate_of(call: Call, notes: Annotations) -> str:
    bits = [bit for kind, bit in GATE_BITS.items() if apply_rule(kind, call, notes) is not None]
    return " | ".join([str(call.apis)] + bits)


def is_listed(call: Call, notes: Annotations) -> bool:
    return bool(call.apis & COMPAT) and call.result == "void" and apply_rule("unlisted", call, notes) is None


def enums_header(registry: Registry) -> Iterator[str]:
    yield "#pragma once"
    for name, value in registry.enums.items():
        yield f"#define {name} {value}"


def calls_header(registry: Registry) -> Iterator[str]:
    yield '#pragma once\n#include "gl/types.h"'
    yield "typedef enum Call {\n    CALL_NONE,\n    CALL_WINDOW_SYSTEM,\n    CALL_UNKNOWN,"
    yield from (f"    CALL_{call.name[2:]}," for call in registry.calls)
    yield "    CALL_COUNT\n} Call;"
    for call in registry.calls:
        if call.apis:
            yield f"{call.result} {call.function}({with_context(declarations(call))});"


def kept_value(call: Call, parameter: Parameter, notes: Annotations) -> str:
    """What a display list keeps of a parameter: its value, or a copy of what it points to."""
    if not parameter.is_pointer:
        return parameter.name
    count = parameter.length.replace("COMPSIZE", "parameter_count")
    return apply_rule("keep", call, notes) or \
        f"list_copy(ctx, {parameter.name}, (int64_t){count}, sizeof *{parameter.name})"


def recorder(call: Call, body: str, notes: Annotations) -> Iterator[str]:
    stem = call.name[2:]
    recording = apply_rule("record", call, notes)
    if not recording:
        fields = "".join(f"{declaration}; " for declaration in declarations(call)) or "char none; "
        values = ", ".join(kept_value(call, parameter, notes) for parameter in call.parameters) or "0"
        yield f"typedef struct {{ {fields}}} Kept{stem};"
        yield f"static void replay_{stem}(Context *ctx, const void *kept)\n{{\n    (void)kept;"
        yield from (f"    {parameter.type} {parameter.name} = ((const Kept{stem} *)kept)->{parameter.name};"
                    for parameter in call.parameters)
        yield f"    {body};\n}}"
        recording = f"list_record(ctx, replay_{stem}, &(Kept{stem}){{{values}}}, sizeof(Kept{stem}))"
    yield f"__attribute__((cold, noinline)) static bool record_{stem}({with_context(declarations(call))})\n{{"
    yield from unused(call, recording)
    yield f"    return {recording};\n}}"


def entry_point(call: Call, body: Optional[str], notes: Annotations) -> Iterator[str]:
    stem = call.name[2:]
    if body is None:
        yield f"static intptr_t entry_{stem}(void)\n{{\n    return call_missing(CALL_{stem});\n}}"
    else:
        returns = call.result != "void"
        if is_listed(call, notes):
            yield from recorder(call, body, notes)
            body = f"if (LIKELY(!ctx->legacy.list.records) || record_{stem}({arguments_of(call)}))\n        {body}"
        yield f"static {call.result} entry_{stem}({', '.join(declarations(call)) or 'void'})\n{{"
        yield from unused(call, body)
        yield "    Context *ctx = thread_context;"
        yield f"    if (!call_begin(ctx, CALL_{stem}, {gate_of(call, notes)}))"
        yield f"        return{' 0' if returns else ''};"
        yield f"    {call.result + ' returned = ' if returns else ''}{body};"
        yield "    call_end(ctx);" + ("\n    return returned;" if returns else "") + "\n}"
    for name in [call.name] + call.aliases:
        yield f"EXPORT({name}, entry_{stem});"


def name_hash(name: str) -> int:
    value = 0
    for character in name.encode():
        value = (value * 33 + character) % 2**32
    return (value * 0x9e3779b1 % 2**32 >> 16) % LOOKUP_SLOTS


def lookup(registry: Registry) -> Iterator[str]:
    """A hash table, since libglvnd asks for thousands of names before a program's first call."""
    names = [(name, call) for call in registry.calls for name in [call.name] + call.aliases]
    slots = [0] * LOOKUP_SLOTS
    yield "static const struct Named {\n    const char *name;\n    EntryPoint function;\n} named[] = {\n    {0},"
    for index, (name, call) in enumerate(names, 1):
        yield f'    {{"{name}", (EntryPoint)entry_{call.name[2:]}}},'
        slot = name_hash(name)
        while slots[slot]:
            slot = (slot + 1) % LOOKUP_SLOTS
        slots[slot] = index
    yield f"}};\nstatic const uint16_t slots[] = {{{','.join(map(str, slots))}}};"
    yield """EntryPoint entry_point_find(const char *name)
{
    uint32_t hash = 0;
    for (const char *next = name; *next; next++)
        hash = hash * 33 + (uint8_t)*next;
    for (hash = hash * 0x9e3779b1U >> 16; slots[hash % COUNT(slots)]; hash++)
        if (strcmp(named[slots[hash % COUNT(slots)]].name, name) == 0)
            return named[slots[hash % COUNT(slots)]].function;
    return NULL;
}"""


def entry_points(registry: Registry, notes: Annotations, defined: set[str]) -> Iterator[str]:
    yield from (f'#include "{header}"' for header in ["gl/call.h"] + notes.includes)
    yield '#define EXPORT(name, entry) extern __typeof__(entry) name __attribute__((alias(#entry), ' \
          'visibility("default")))'
    bodies = [implementation(call, notes, defined) for call in registry.calls]
    for call, body in zip(registry.calls, bodies):
        yield from entry_point(call, body, notes)
    yield 'const CallInfo call_infos[CALL_COUNT] = {'
    yield '    {"a callback", 0, 0},\n    {"the window system", API_ANY, 0},\n    {"an extension", 0, 0},'
    yield from (f'    {{"{call.name}", {gate_of(call, notes) if body else 0}, {is_listed(call, notes):d}}},'
                for call, body in zip(registry.calls, bodies))
    yield "};"
    yield from lookup(registry)


def tables(registry: Registry, notes: Annotations, state_tables: list[str]) -> Iterator[str]:
    yield '#include "gl/state.h"\n#include "gl/strings.h"'
    yield f"extern const StateTable {', '.join(state_tables)};"
    yield f"const StateTable *const state_tables[] = {{&{', &'.join(state_tables)}, NULL}};"
    yield "const Extension extensions[] = {"
    yield from (f'    {{"{name}", {apis}}},' for name, apis in sorted(notes.extensions.items()))
    yield "};\nconst size_t extension_count = COUNT(extensions);\nconst EnumName enum_names[] = {"
    yield from (f'    {{{value:#x}, "{name}"}},' for value, name in registry.enum_names.items())
    yield "};\nconst size_t enum_name_count = COUNT(enum_names);"


def write_if_changed(path: Path, lines: Iterator[str]) -> None:
    text = "/* Generated by tools/generate_gl.py. */\n" + "\n".join(lines) + "\n"
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="gl.xml")
    parser.add_argument("sources", type=Path, help="the folder of the GL layer")
    parser.add_argument("output", type=Path, help="the folder to write to")
    arguments = parser.parse_args()

    notes = read_annotations(arguments.sources / "entry_points.txt")
    registry = read_registry(arguments.registry, notes)
    code = "\n".join(source.read_text("utf-8") for source in sorted(arguments.sources.rglob("*.[ch]")))
    arguments.output.mkdir(parents=True, exist_ok=True)
    write_if_changed(arguments.output / "enums.h", enums_header(registry))
    write_if_changed(arguments.output / "calls.h", calls_header(registry))
    write_if_changed(arguments.output / "entry_points.c", entry_points(registry, notes, set(DEFINITION.findall(code))))
    write_if_changed(arguments.output / "tables.c", tables(registry, notes, STATE_TABLE.findall(code)))


if __name__ == "__main__":
    main()
