"""Reads Khronos's gl.xml and our annotations into a list of calls, enums and extensions."""

import re
import sys
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path

COMPAT, CORE, ES = 1, 2, 4
DESKTOP = COMPAT | CORE
APIS = {"COMPAT": COMPAT, "CORE": CORE, "ES": ES, "DESKTOP": DESKTOP, "ANY": DESKTOP | ES}
RULES = ["family", "absent", "exact", "between", "unlisted", "keep", "record"]


@dataclass
class Parameter:
    type: str
    name: str
    length: str  # gl.xml's expression for how many values a pointer has

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type

    @property
    def base_type(self) -> str:
        return self.type.replace("const", "").replace("*", "").strip()


@dataclass
class Call:
    name: str
    result: str
    parameters: list[Parameter]
    apis: int = 0  # 0 for calls of later versions, which only raise an error
    aliases: list[str] = field(default_factory=list)

    @property
    def function(self) -> str:
        """glTexImage2DMultisample becomes gl_tex_image_2d_multisample."""
        spaced = re.sub(r"([123])D", r"_\1d", self.name)
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{3})", "_", spaced).lower()


@dataclass
class Annotations:
    extensions: dict[str, int] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    includes: list[str] = field(default_factory=list)
    rules: dict[str, list[tuple[re.Pattern[str], str]]] = field(default_factory=lambda: {kind: [] for kind in RULES})


@dataclass
class Registry:
    calls: list[Call]
    enums: dict[str, str]
    enum_names: dict[int, str]  # the best name for each number that we may have to print


def read_annotations(path: Path) -> Annotations:
    notes = Annotations()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        words = line.partition("#")[0].strip().split(None, 2)
        if not words:
            continue
        if words[0] == "extension":
            apis = sum(APIS[api] for api in words[2].split(","))
            notes.extensions[words[1]] = notes.extensions.get(words[1], 0) | apis
        elif words[0] == "alias":
            notes.aliases[words[1]] = words[2]
        elif words[0] == "include":
            notes.includes.append(words[1])
        elif words[0] in RULES:
            notes.rules[words[0]].append((re.compile(words[1]), "".join(words[2:])))
        else:
            sys.exit(f"{path}:{number}: unknown annotation {words[0]!r}")
    return notes


def split_declaration(element: ElementTree.Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    return "".join(element.itertext()).rpartition(name)[0].strip(), name


def read_call(command: ElementTree.Element) -> Call:
    result, name = split_declaration(command[0])
    return Call(name, result, [Parameter(*split_declaration(parameter), parameter.get("len", ""))
                               for parameter in command.iterfind("param")])


def version_apis(feature: ElementTree.Element) -> int:
    version = float(feature.get("number", ""))
    if feature.get("api") == "gl":
        return DESKTOP if version <= 3.3 else 0
    return ES if version <= 3.0 else 0


def availability(root: ElementTree.Element, notes: Annotations) -> dict[str, int]:
    """The APIs of each call and enum that any version, or one of our extensions, names. Core names come first."""
    apis: dict[str, int] = {}
    removed: set[str] = set()
    sources = [(feature, version_apis(feature)) for feature in root.iterfind("feature")
               if feature.get("api") in ("gl", "gles2")]
    extensions = {extension.get("name", ""): extension for extension in root.iterfind("extensions/extension")}
    sources += [(extensions[name], where) for name, where in notes.extensions.items() if name in extensions]
    for source, where in sources:
        for block in source:
            names = [item.get("name", "") for item in block]
            if block.tag == "remove":
                removed.update(names)
                continue
            limit = {"gl": DESKTOP, "gles2": ES, None: DESKTOP | ES}.get(block.get("api"), 0)
            if block.get("profile") == "compatibility":
                limit &= COMPAT
            for name in names:
                apis[name] = apis.get(name, 0) | where & limit
        if source.get("name") == "GL_VERSION_3_2":
            apis.update({name: apis[name] & ~CORE for name in removed if name in apis})
    return apis


def read_registry(path: Path, notes: Annotations) -> Registry:
    root = ElementTree.parse(path).getroot()
    apis = availability(root, notes)
    declared: dict[str, Call] = {}
    alias_of = {}
    for command in root.iterfind("commands/command"):
        call = read_call(command)
        declared[call.name] = call
        for alias in command.iterfind("alias"):
            alias_of[call.name] = alias.get("name", "")
    alias_of.update(notes.aliases)

    calls: dict[str, Call] = {}
    for name in apis.keys() & declared.keys():
        call = declared[alias_of.get(name, name)]
        calls[call.name] = call
        call.apis |= apis[name]
    for name, other in sorted(alias_of.items()):
        if other in calls and calls[other].apis and name not in calls:
            calls[other].aliases.append(name)

    enums = {enum.get("name", ""): enum.get("value", "") + enum.get("type", "")
             for enum in root.iterfind("enums/enum") if enum.get("api") != "gles2"}
    enum_names: dict[int, str] = {}
    for name in apis:
        if re.fullmatch("0x[0-9A-F]{4}", enums.get(name, "")) and "_BIT" not in name.replace("_BITS", ""):
            enum_names.setdefault(int(enums[name], 16), name)
    return Registry([calls[name] for name in sorted(calls)], enums,
                    {value: name for value, name in sorted(enum_names.items()) if value >= 0x100})
