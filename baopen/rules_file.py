"""Rule options from a TOML file and from `KEY=VALUE` settings."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from baopen.errors import InputError
from baopen.files.reading import Source, check_nesting, decode, read_bytes, source_name
from baopen.limits import MAX_RULES_BYTES
from baopen.messages import Message, suggestion
from baopen.notation.typed import checked_text, fold
from baopen.quoting import quoted
from baopen.rules import OPTIONS, Rules, house_rules, setting_of
from baopen.store.formats import RULES

_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "1", "是", "开", "開"), True),
    **dict.fromkeys(("false", "no", "off", "0", "否", "关", "關"), False),
}


def default_rules_file() -> Path:
    """Returns the path of the user's own rules, in $BAOPEN_CONFIG_DIR or the usual config folder."""
    from platformdirs import user_config_path

    folder = os.environ.get("BAOPEN_CONFIG_DIR") or user_config_path("baopen", appauthor=False)
    return Path(folder, "rules.toml")


def rules_file_in_force(file: Source | None = None) -> Source | None:
    """Returns `file`, or else the default one if it exists."""
    if file is None and os.access(default := default_rules_file(), os.F_OK):
        return default
    return file


def load_rules(file: Source | None = None, settings: Iterable[str] = ()) -> Rules:
    """Reads the rules of `file`, or of the user's default file if any, changed by `KEY=VALUE` settings."""
    rules = Rules()
    if (source := rules_file_in_force(file)) is not None:
        rules = parse_rules(*decode(read_bytes(source, MAX_RULES_BYTES), source_name(source)))
    return with_settings(rules, settings)


def with_settings(rules: Rules, settings: Iterable[str]) -> Rules:
    """Returns `rules`, changed by `KEY=VALUE` settings."""
    changes: dict[str, object] = {}
    for setting in settings:
        key, equals, value = fold(checked_text(setting)).partition("=")
        if not equals:
            hint = suggestion(key, [setting_of(*rule) for rule in house_rules()])
            raise InputError("options.not_setting", found=quoted(setting), hint=hint)
        _add_option(changes, key, value)
    return Rules.from_dict(rules.to_dict() | changes)


def parse_rules(text: str, name: Message | str = "rules.toml") -> Rules:
    """Reads the text of a rules file. The options may stand at the top or in a table `[rules]`."""
    text = unicodedata.normalize("NFKC", text).translate(_STRAIGHT_QUOTES)  # as a Chinese keyboard types it
    document = _parse_toml(text, name)
    entries = list(document.items())
    if isinstance(table := document.get("rules"), dict):
        entries = [entry for entry in entries if entry[0] != "rules"] + list(table.items())
    options: dict[str, object] = {}
    for key, value in entries:
        try:
            if key != "format":
                _add_option(options, key, value)
            else:
                RULES.check(value)
        except InputError as error:
            raise _located(error, name, _line_of(key, text)) from None
    return Rules.from_dict(options)


def rules_as_toml(rules: Rules) -> str:
    """Returns the text of a rules file that gives `rules`."""
    entries = {"format": RULES.name, **rules.to_dict()}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in entries.items())


def _parse_toml(text: str, name: Message | str) -> dict[str, object]:
    try:
        check_nesting(text)
        return tomllib.loads(text)
    except InputError as error:
        raise _located(error, name, None) from None
    except (ValueError, RecursionError) as error:
        lines = text.rstrip().split("\n")
        stated = re.search(r"at line (\d+), column \d+\)$", str(error))
        line = min(int(stated[1]), len(lines)) if stated else len(lines)
        raise _located(InputError("options.not_toml", found=quoted(lines[line - 1])), name, line) from None


def _add_option(options: dict[str, object], key: str, value: object) -> None:
    key = re.sub("[- ]", "_", fold(key).strip())
    if isinstance(value, str):
        word = fold(value).strip().strip("'\"“”‘’")
        value = _TRUTHS.get(word, word) if True in OPTIONS.get(key, ()) else word
    Rules.from_dict({key: value})
    if options.setdefault(key, value) != value:
        raise InputError("options.set_twice", rule=key)


def _line_of(key: str, text: str) -> int | None:
    starts = (line.lstrip(" \t[\"'").removeprefix("rules.") for line in text.split("\n"))
    setting = re.compile(rf"{re.escape(key)}[\"'\s]*[=.\]]")
    return next((number for number, start in enumerate(starts, 1) if setting.match(start)), None)


def _located(error: InputError, name: Message | str, line: int | None) -> InputError:
    if line is None:
        return InputError("files.in_file", file=name, problem=error.message)
    return InputError("files.in_line", file=name, line=line, problem=error.message)
