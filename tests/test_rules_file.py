from dataclasses import asdict

import pytest

from baopen.errors import InputError
from baopen.rules import OPTIONS, Rules
from baopen.rules_file import default_rules_file, load_rules, parse_rules, rules_as_toml

CHANGED = Rules(twos_in_tractors=False, drawn_joker_tractor="lowest")
TEXT = '# 我们这桌的规矩\ntwos_in_tractors = false\ndrawn_joker_tractor = "lowest"\n'


def test_the_options_table_matches_the_fields():
    assert asdict(Rules()) == Rules().to_dict() == {key: values[0] for key, values in OPTIONS.items()}
    assert Rules.from_dict(CHANGED.changes()) == parse_rules(rules_as_toml(CHANGED)) == CHANGED


@pytest.mark.parametrize(
    "options", [{"twos_in_tractors": 1}, {"twos_in_tractors": "false"}, {"drawn_joker_tractor": True}]
)
def test_rules_check_their_values(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Rules(**options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_a_file_saved_by_notepad(tmp_path, encoding):
    path = tmp_path / "rules.toml"
    path.write_text(
        "\N{BYTE ORDER MARK}" * (encoding == "utf-16-be") + TEXT, encoding=encoding, newline="\r\n"
    )
    assert load_rules(path) == CHANGED


def test_full_width_punctuation_and_pasted_spaces():
    assert parse_rules("twos_in_tractors\u00a0= false\ndrawn_joker_tractor\u3000＝ “lowest”") == CHANGED


def test_a_rules_table_and_a_format_are_optional():
    assert parse_rules('format = "baopen-rules/1"\n[rules]\n' + TEXT) == CHANGED


def test_the_default_file_yields_to_a_named_one_and_to_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_CONFIG_DIR", str(tmp_path))
    assert load_rules() == Rules()
    default_rules_file().write_text(TEXT, encoding="utf-8")
    (tmp_path / "empty.toml").touch()
    assert load_rules() == CHANGED
    assert load_rules(tmp_path / "empty.toml") == Rules()
    assert load_rules(settings=["twos_in_tractors=true"]) == Rules(drawn_joker_tractor="lowest")


@pytest.mark.parametrize(
    "setting", ["twos_in_tractors=false", "Twos-In-Tractors = No", "twos_in_tractors＝否"]
)
def test_settings(setting):
    assert load_rules(settings=[setting, 'drawn_joker_tractor="Lowest"']) == CHANGED


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (["two_in_tractor=false"], "Did you mean twos_in_tractors"),
        (["twos_in_tractors"], "KEY=VALUE"),
        (["twos_in_tractors=maybe"], 'true or false, not "maybe"'),
        (["twos_in_tractors=on", "twos_in_tractors=off"], "twice"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(InputError, match=words):
        load_rules(settings=settings)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TEXT + "half_slam_need_last_trick = true", "line 4: .*Did you mean half_slam_needs_last_trick"),
        ("\ndrawn_joker_tractor = 3", 'line 2: .*"highest" or "lowest", not 3'),
        ("\n\ndrawn_joker_tractor = lowest\n", "line 3: This is not valid TOML"),
        ('format = "baopen-rules/2"', "line 1: .*baopen-rules/1"),
        ("a = " + "[" * 5000, "nested"),
        ("a." * 40_000 + "a = 1", "nested"),
        ("a = " + "9" * 5000, "not valid TOML"),
    ],
    ids=range(7),
)
def test_bad_files(text, words):
    with pytest.raises(InputError, match=f"^mine.toml.*{words}"):
        parse_rules(text, "mine.toml")
