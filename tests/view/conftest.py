import pytest

from tests.view import browser


@pytest.fixture(scope="session")
def tab(tmp_path_factory):
    if not (program := browser.find()):
        pytest.skip(f"no browser: none of {', '.join(browser.NAMES)} is installed")
    with browser.launch(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def show(tab, write):
    """Opens a page. It must ask for nothing more, and cause no complaint."""

    def show(html, **size):
        path = write(html, "page.html")
        tab.open(path, **size)
        requests = [each["request"]["url"] for each in tab.events("Network.requestWillBeSent")]
        assert requests == [path.as_uri()]
        return tab

    yield show
    assert not tab.events("Log.entryAdded", "Runtime.exceptionThrown")
