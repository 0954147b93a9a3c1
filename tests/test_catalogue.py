"""The message catalogue is whole: every text is in every language, and every key in the source is defined."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from baopen.messages import FOLDER, LANGUAGES, load_area

PROJECT = Path(__file__).parents[1]
SOURCE_FOLDERS = ("baopen", "cli", "reports/baopen_reports", "web")
AREAS = sorted(path.stem for path in FOLDER.glob("*.toml"))
CATALOGUE = {f"{area}.{name}": texts for area in AREAS for name, texts in load_area(area).items()}
# File names and module names can look like keys.
KEY = re.compile(rf"(?:{'|'.join(AREAS)})\.(?!(?:py|csv|png|html|toml|md|css|jsonl?|npz|j2)$)\w+")
CHINESE_PAGES = ("README.zh.md", "docs/guide.zh.md")
HAN = re.compile("[\u4e00-\u9fff]")


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@cache
def source_nodes():
    paths = [path for folder in SOURCE_FOLDERS for path in (PROJECT / folder).rglob("*.py")]
    paths.remove(PROJECT / "baopen/__init__.py")
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def key_of(node):
    is_key = isinstance(node, ast.Constant) and isinstance(node.value, str) and KEY.fullmatch(node.value)
    return node.value if is_key else None


@cache
def spelled_keys():
    """The keys that stand whole in the Python source, a report's template or a script of the page."""
    nodes = [node for _, node in source_nodes()]
    fragments = {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    keys = {key_of(node) for node in nodes if id(node) not in fragments}
    for path in (
        *PROJECT.glob("reports/baopen_reports/templates/*"),
        *PROJECT.glob("web/baopen_*/**/*.js"),
    ):
        quoted = re.findall(r"[\"']([\w.]+)[\"'](?! *~)", path.read_text(encoding="utf-8"))
        keys.update(filter(KEY.fullmatch, quoted))
    return keys - {None}


@cache
def key_patterns():
    """The keys that the source builds, such as f"answers.suit_{suit}", as regular expressions."""
    scripts = "".join(path.read_text(encoding="utf-8") for path in PROJECT.glob("web/baopen_*/**/*.js"))
    built = (re.sub(r"\$\{\w+\}", "*", key) for key in re.findall(r"say\(`([^`]+)`", scripts))
    patterns = {key.replace(".", r"\.").replace("*", r"\w+") for key in built}
    for _, node in source_nodes():
        if isinstance(node, ast.JoinedStr):
            parts = [part.value if isinstance(part, ast.Constant) else "*" for part in node.values]
            if KEY.fullmatch("".join(parts).replace("*", "_")):
                patterns.add("".join(parts).replace(".", r"\.").replace("*", r"\w+"))
    return patterns


def test_every_text_is_in_every_language():
    assert [key for key, texts in CATALOGUE.items() if set(texts) != set(LANGUAGES)] == []
    assert [key for key, texts in CATALOGUE.items() if not all(texts.values())] == []


def test_translations_have_the_same_placeholders():
    differing = [
        key
        for key, texts in CATALOGUE.items()
        if len({*map(frozenset, map(placeholders, texts.values()))}) > 1
    ]
    assert differing == []


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_no_sentence_is_left_in_english(lang):
    def is_english(text):
        return not HAN.search(text) and re.search(r"(?<![{\w])[A-Za-z]{2,} [a-z]{2,}", text)

    untranslated = [key for key, texts in CATALOGUE.items() if is_english(texts[lang])]
    assert [key for key in untranslated if not key.endswith("_example")] == []


@pytest.mark.parametrize(("lang", "encoding"), [("zh", "gb2312"), ("zh-TW", "cp950")])
def test_each_chinese_keeps_to_its_own_characters(lang, encoding):
    """GB 2312 has no traditional characters, and Big5 no simplified ones."""
    strays = {
        (key, character)
        for key, texts in CATALOGUE.items()
        for character in HAN.findall(texts[lang])
        if not character.encode(encoding, "ignore")
    }
    assert strays == set()


def test_every_key_in_the_source_is_defined():
    assert spelled_keys() - CATALOGUE.keys() == set()
    assert [p for p in key_patterns() if not any(re.fullmatch(p, key) for key in CATALOGUE)] == []


def test_every_key_is_used():
    built = re.compile("|".join(key_patterns()))
    assert [key for key in CATALOGUE.keys() - spelled_keys() if not built.fullmatch(key)] == []


def test_every_use_gives_the_arguments_that_its_text_needs():
    lacking = []
    for path, node in source_nodes():
        key = key_of(node.args[0]) if isinstance(node, ast.Call) and node.args else None
        if key in CATALOGUE and ast.unparse(node.func).endswith(("say", "message", "text", "Error")):
            given = {keyword.arg for keyword in node.keywords}
            if None not in given and (missing := placeholders(CATALOGUE[key]["en"]) - given):
                lacking.append((path.name, key, missing))
    assert lacking == []


@pytest.mark.parametrize(
    ("banned", "instead"),
    [
        ("墩", "轮"),
        # 两副牌 are the two decks, and 副 2 and 副牌 the side suits.
        (r"[\d}每这這一几幾千万萬] ?副(?! ?2)|副[数數]", "局"),
        (r"[号號]位|座位 ?[\d{]", "庄家, 下家, 对家 or 上家"),
        ("抓分[够夠][数數]", "抓满所叫的分"),
        ("速[选選]", "电脑"),
        ("落[后後]", "差多少"),
        ("[胜勝][过過]", "比……好"),
        ("成交", "庄家叫到"),
        ("收益", "输赢"),
    ],
)
def test_chinese_has_one_word_for_each_thing(banned, instead):
    offending = [key for key, texts in CATALOGUE.items() if re.search(banned, texts["zh"] + texts["zh-TW"])]
    offending += [page for page in CHINESE_PAGES if re.search(banned, (PROJECT / page).read_text("utf-8"))]
    assert offending == [], f"write {instead}"
