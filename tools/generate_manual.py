#!/usr/bin/env python3
"""Writes the tool's manual page and its Bash completion from its own --help, so that neither can fall behind."""

import argparse
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

OPTION = re.compile(r"^  (--[\w-]+) (\S*) +(.*)$", re.MULTILINE)

COMPLETION = """\
# Bash completion for clipspace.
_clipspace() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words=@commands
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
        return
    elif [[ $current == -* ]]; then
        case ${COMP_WORDS[1]} in
@options
        esac
    else
        case $previous in
@choices
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _clipspace clipspace
"""


@dataclass
class Command:
    name: str
    usage: str
    about: list[str]  # paragraphs
    groups: list[str]  # each a title, then a line for each option

    @property
    def options(self) -> list[tuple[str, str, str]]:
        return OPTION.findall("\n".join(self.groups))


def ask(tool: list[str], *arguments: str) -> str:
    return subprocess.check_output([*tool, *arguments], text=True).strip()


def read_command(tool: list[str], name: str) -> Command:
    usage, *paragraphs = ask(tool, name, "--help").split("\n\n")
    return Command(name, usage.removeprefix("Usage: "), [text for text in paragraphs if not OPTION.search(text)],
                   [text for text in paragraphs if OPTION.search(text)])


def roff(text: str) -> str:
    return re.sub(r"^(?=[.'])", r"\\&", text.replace("\\", r"\e").replace("-", r"\-"), flags=re.MULTILINE)


def manual(version: str, commands: list[Command]) -> Iterator[str]:
    yield f'.TH CLIPSPACE 1 "" "{version}"\n.SH NAME\nclipspace \\- OpenGL on the CPU\n.SH SYNOPSIS\n.nf'
    yield from (roff(command.usage) for command in commands)
    yield ".fi\n.SH COMMANDS"
    for command in commands:
        yield f".SS {command.name}"
        for text in command.about:
            yield f".PP\n.nf\n{roff(text)}\n.fi" if "\n  " in text else f".PP\n{roff(text)}"
    yield ".SH OPTIONS"
    for group in dict.fromkeys(group for command in commands for group in command.groups):
        takers = ", ".join(command.name for command in commands if group in command.groups)
        yield f".SS {roff(group.partition(':')[0])} ({takers})"
        for name, form, meaning in OPTION.findall(group):
            yield f".TP\n\\fB{roff(name)}\\fR \\fI{roff(form)}\\fR\n{roff(meaning)}"


def completion(commands: list[Command]) -> str:
    def cases(table: dict[str, list[str]]) -> str:
        return "\n".join(f"        {key}) words={shlex.quote(' '.join(words))} ;;" for key, words in table.items())

    options = {command.name: [name for name, _, _ in command.options] + ["--help"] for command in commands}
    choices = {name: form.split("|") for command in commands for name, form, _ in command.options
               if re.fullmatch(r"[a-z|]+", form)}
    return (COMPLETION.replace("@commands", shlex.quote(" ".join([*options, "--help", "--version"])))
            .replace("@options", cases(options)).replace("@choices", cases(choices)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path, help="the manual page to write")
    parser.add_argument("completion", type=Path, help="the Bash script to write")
    parser.add_argument("tool", nargs=argparse.REMAINDER, help="the command that runs clipspace")
    arguments = parser.parse_args()

    names = re.findall(r"^  (\w+)", ask(arguments.tool, "--help"), re.MULTILINE)
    commands = [read_command(arguments.tool, name) for name in names]
    arguments.manual.write_text("\n".join(manual(ask(arguments.tool, "--version"), commands)) + "\n")
    arguments.completion.write_text(completion(commands))


if __name__ == "__main__":
    main()
