"""Prints docs/commands.md, from each command's --help."""

import typer

from wordvec_cli.cli.app import make_app


def reference_page():
    root = typer.main.get_command(make_app())
    parent = typer.Context(root, info_name="wv", terminal_width=100, **root.context_settings)
    sections = ["# Commands\n\n`make docs` writes this page from `wv COMMAND --help`.\n"]

    def add(name, command, context):
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
        for inner, subcommand in getattr(command, "commands", {}).items():
            add(f"{name} {inner}", subcommand, typer.Context(subcommand, context, inner))

    for name, command in root.commands.items():
        add(name, command, typer.Context(command, parent, name))
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference_page(), end="")
