"""In a browser, the library gives the command's answers."""

import pytest

from tests.reports.browser import needs_browser
from tests.web.browsing import new_page
from tests.web.hosting import built_site, hosting, python_in
from tests.web.site_answers import QUESTIONS, check_answer, check_signature

pytestmark = needs_browser

EVERY_MODULE = """
import json, importlib, pkgutil, baopen
lacking = []
for module in pkgutil.walk_packages(baopen.__path__, "baopen."):
    try:
        importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        lacking.append(error.name)
json.dumps(sorted(set(lacking)))"""


@pytest.fixture(scope="module")
def run_python(browser):
    with hosting(built_site()) as host:
        page = new_page(browser, 400)
        page.goto(f"{host.address}/")
        yield python_in(page)
        page.context.close()


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_figures_are_the_commands(run_python, name):
    check_answer(name, run_python)


def test_the_play_signature_is_the_native_one(run_python):
    check_signature(run_python)


def test_only_clusters_and_workbooks_lack_a_module(run_python):
    assert set(run_python(EVERY_MODULE)) <= {"cloudpickle", "dask", "distributed", "openpyxl", "xlsx2csv"}
