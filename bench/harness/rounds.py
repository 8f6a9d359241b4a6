"""Runs the trials of several suites in turn, round after round."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from harness.data import Data
from harness.model import Suite, Trial
from harness.programs import Failure, Figures, Programs


@dataclass
class Measurements:
    runs: dict[Trial, list[Figures]] = field(default_factory=dict)
    failures: dict[Trial, str] = field(default_factory=dict)

    def median(self, trial: Trial, figure: str) -> float:
        if trial in self.failures:
            raise Failure(f"{trial.name} failed")
        return median(figures[figure] for figures in self.runs[trial])

    def first(self, rounds: int) -> "Measurements":
        """A trial that another suite ran for longer is compared in the same rounds."""
        runs = {trial: figures[:rounds] for trial, figures in self.runs.items()}
        return Measurements(runs, self.failures)


def trials_of(suites: Sequence[Suite]) -> list[Trial]:
    """A trial that several suites share runs once a round."""
    return list(dict.fromkeys(trial for suite in suites for trial in suite.trials))


def measure(rounds_of: Mapping[Suite, int], data: Data, programs: Programs) -> Measurements:
    """A trial that fails is dropped, and the others go on."""
    measurements = Measurements()
    rounds = max(rounds_of.values())
    for number in range(1, rounds + 1):
        for trial in trials_of([suite for suite, own in rounds_of.items() if own >= number]):
            if trial in measurements.failures or (trial.once and number > 1):
                continue
            try:
                figures = trial.run(programs, data.get(trial.source))
                measurements.runs.setdefault(trial, []).append(figures)
                outcome = f"{figures['seconds']:.1f} s"
                if "cpu" in figures:
                    outcome += f", {figures['cpu']:.1f} s of CPU"
            except Failure as failure:
                measurements.failures[trial] = str(failure)
                outcome = f"FAILED: {failure}"
            print(f"[{number}/{rounds}] {trial.name}: {outcome}", file=sys.stderr)
    return measurements
