import threading

import pytest

from baopen.simulation.runner import Interrupted
from tests.cli.running import PATIENCE_SECONDS
from tests.reports.browser import PHONE_WIDTH
from tests.web.browsing import PHONE_HEIGHT, OtherTab, chromium, new_page, remember
from tests.web.hosting import built_site, hosting
from tests.web.serving import BUDGET, Client, serving


@pytest.fixture
def address(request, tmp_path):
    if request.config.getoption("site"):
        with hosting(built_site(BUDGET)) as host:
            yield host.address
    else:
        with serving(tmp_path) as address:
            yield address


@pytest.fixture(scope="module")
def shared_client(tmp_path_factory):
    """For tests that store nothing, or do not mind what others have stored."""
    with serving(tmp_path_factory.mktemp("deals")) as address, Client(address) as client:
        yield client


@pytest.fixture
def client(address):
    with Client(address) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def device(browser):
    """Makes pages at the fast pace, each in a browser of its own. An uncaught error fails the test."""
    pages, errors = [], []

    def new_device(width=PHONE_WIDTH, height=PHONE_HEIGHT, **settings):
        pages.append(page := new_page(browser, width, height, **settings))
        remember(page, pace="fast")
        page.context.on("weberror", lambda error: errors.append(error.error))
        return page

    yield new_device
    for page in pages:
        page.context.close()
    assert not errors


@pytest.fixture
def page(device):
    """On a small phone."""
    return device()


@pytest.fixture
def other_tab(page, address):
    return OtherTab(page, address)


class EndlessAdvice:
    """Stands for `advise_bid`: it gets half way, and then waits to be cancelled."""

    def __init__(self):
        self.started, self.cancelled = threading.Semaphore(0), threading.Semaphore(0)
        self.test_is_over = threading.Event()

    def __call__(self, *_question, runner, **_options):
        runner.expect(total=2, done=1)
        self.started.release()
        while not (runner.cancelled or self.test_is_over.wait(0.01)):
            pass
        self.cancelled.release()
        raise Interrupted

    def has_started(self):
        return self.started.acquire(timeout=PATIENCE_SECONDS)

    def was_cancelled(self):
        return self.cancelled.acquire(timeout=PATIENCE_SECONDS)


@pytest.fixture
def endless_advice(monkeypatch):
    monkeypatch.setattr("baopen.advice.advise.advise_bid", advice := EndlessAdvice())
    yield advice
    advice.test_is_over.set()
