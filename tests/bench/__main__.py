"""`make bench`: every figure of docs/performance.md, measured side by side in one run."""

import os
import pkgutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from tests.bench import parts


def main(chosen):
    known = [module.name for module in pkgutil.iter_modules(parts.__path__)]
    if unknown := [name for name in chosen if name not in known]:
        sys.exit(f"There is no part {unknown[0]}. Choose from: {' '.join(known)}")
    os.environ |= {"PASCH_HOME": str(Path.cwd()), "XDG_CONFIG_HOME": str(Path.cwd())}
    os.environ |= {"TERM": "xterm-256color", "LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in chosen or known:
        began = time.perf_counter()
        import_module(f"{parts.__name__}.{name}").run()
        print(f"-- {name} took {time.perf_counter() - began:.0f} s\n", flush=True)


if __name__ == "__main__":
    # Beside the checkout, since a temporary folder may be in memory, where syncing is free.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        os.chdir(folder)
        main(sys.argv[1:])
