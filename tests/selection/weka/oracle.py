"""Weka's answers on made-up tables. To renew them: python -m tests.selection.weka.oracle

Needs Debian's `weka` (3.6.14) and a JDK.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

JAR = Path("/usr/share/java/weka.jar")
KEPT = Path(__file__).with_name("probabilities.json")
SETS = range(8)
CLASSES = {
    "naive-bayes": "weka.classifiers.bayes.NaiveBayes",
    "logistic": "weka.classifiers.functions.Logistic",
    "mlp": "weka.classifiers.functions.MultilayerPerceptron",
    "rbf": "weka.classifiers.functions.RBFNetwork",
}


def installed():
    return JAR.exists() and shutil.which("javac") is not None


def made_up(number):
    """Training rows, their labels, new rows and theirs: skewed, with counts, ties and blanks."""
    rng = np.random.RandomState(number)  # unlike Generator's, its stream is frozen
    x = rng.normal(size=(500, 5 + number))
    x[:, 1] += x[:, 0] / 2
    signal = x[:, 0] + x[:, 1] - x[:, 2] + number % 2 * (x[:, 3] ** 2 - 1)
    y = signal + rng.logistic(size=len(x)) > 2.2
    x[:, 0] = np.round(4.6 + x[:, 0] / 8, 2)
    x[:, 2] = np.round(1000 + 300 * x[:, 2])
    x[:, 4] = rng.choice([0, 1, 2, 3, 4, 6], len(x))
    x[rng.uniform(size=x.shape) < 0.05 * (number % 3)] = np.nan
    return x[:300], y[:300], x[300:], y[300:]


def arff(x, y):
    lines = ["@relation table", *(f"@attribute x{j} numeric" for j in range(x.shape[1]))]
    lines += ["@attribute y {0,1}", "@data"]
    lines += [",".join(map(repr, [*row, int(y[i])])) for i, row in enumerate(x.tolist())]
    return "\n".join(lines).replace("nan", "?")


def run(learner, mode, *texts):
    """The numbers that `Oracle.java` prints, given two files with these texts."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("first", "second")]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        source = Path(__file__).with_name("Oracle.java")
        command = ["java", "-XX:+UseSerialGC", "-cp", JAR, source, CLASSES[learner], mode, *files]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [float(word) for word in printed.split()]


def probabilities(learner, x, y, new):
    return run(learner, "predict", arff(x, y), arff(new, np.zeros(len(new))))


if __name__ == "__main__":
    kept = {
        learner: [np.round(probabilities(learner, *made_up(n)[:3]), 9).tolist() for n in SETS]
        for learner in CLASSES
    }
    KEPT.write_text(json.dumps(kept, separators=(",", ":")) + "\n")
