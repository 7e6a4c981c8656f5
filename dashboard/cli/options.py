"""Command-line options, made from the same declarations as the sliders."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from core.errors import SettingError
from core.io.options import READING_OPTIONS
from core.parameters import Parameter, Settings, Value

F = TypeVar("F", bound=Callable[..., Any])


def flag(name: str) -> str:
    """Return a setting's option: --min-share for min_share."""
    return "--" + name.replace("_", "-")


def settings_options(settings: type[Settings]) -> Callable[[F], F]:
    """Give a command an option for each setting."""

    def decorate(command: F) -> F:
        for name, parameter in reversed(settings.parameters().items()):
            command = _option(name, parameter)(command)
        return command

    return decorate


def _option(name: str, parameter: Parameter) -> Callable[[F], F]:
    if isinstance(parameter.default, bool):
        return click.option(flag(name), is_flag=True, help=parameter.help)

    def parse(text: Value) -> Value:
        try:
            return parameter.parse(str(text))
        except SettingError as error:
            raise click.BadParameter(str(error)) from error

    default = parameter.spell(parameter.default)
    return click.option(
        flag(name),
        type=parse,
        default=default,
        metavar="CHOICE" if parameter.choices else "NUMBER",
        help=f"{parameter.help}  [{parameter.allowed}; default: {default}]",
    )


def reading_options(command: F) -> F:
    """Give a command the options that settle what a file does not say."""
    for name, text in reversed(READING_OPTIONS.items()):
        command = click.option(flag(name), help=text)(command)
    return command
