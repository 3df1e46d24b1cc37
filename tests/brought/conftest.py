from tests.stores.conftest import either_target, target

__all__ = ["either_target", "target"]
