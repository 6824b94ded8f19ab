from tests.study.speeches import speeches

__all__ = ["speeches"]
