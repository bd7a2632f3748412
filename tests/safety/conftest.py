from tests.cli.conftest import cli  # noqa: F401
from tests.cli.test_jobs import job  # noqa: F401
