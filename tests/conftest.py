import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tailor():
    from sartor import Tailor

    return Tailor()
