import os
import shutil
import subprocess
import sys
from pathlib import Path

import formbook

CALLEE = "from formbook.numerics.compile import inline\n@inline\ndef number():\n    return {}\n"
CALLER = """from formbook.callee import number
from formbook.numerics.compile import kernel
@kernel
def answer():
    return number()
"""


def test_code_is_compiled_once_and_again_when_a_callee_changes(tmp_path):
    package = tmp_path / "formbook"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(formbook.__file__).parent, package, ignore=ignored)
    (package / "caller.py").write_text(CALLER)

    def run(number):
        (package / "callee.py").write_text(CALLEE.format(number))
        command = [sys.executable, "-B", "-c", "from formbook.caller import *; print(answer())"]
        env = {**os.environ, "PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
        return int(done.stdout), "Compiling" in done.stderr

    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]
