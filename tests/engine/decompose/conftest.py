import pytest

from btcwolf.engine.decompose import ceemdan


@pytest.fixture(scope="module")
def few_trials():
    """EMD-signal takes seconds a signal for CEEMDAN's hundred."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ceemdan, "TRIALS", 3)
        ceemdan._shared_noise.cache_clear()
        yield
    ceemdan._shared_noise.cache_clear()
