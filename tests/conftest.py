import pytest

from tests.strategies.haste import learning_hastily


@pytest.fixture
def hasty_expert():
    """For tests in which the expert must learn, but need not play well."""
    with learning_hastily():
        yield
