"""A small recurrent network in PyTorch, to copy and change. ../sequence-model.md says how to run it."""

from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from glucoscope.backtest import Windows, window_model

STEPS = 72  # six hours
STEPS_A_TOKEN = 3  # so that a 15-minute sensor has a reading in each
CHANNELS = ("glucose", "bolus", "carbs", "day_sine", "day_cosine")
INPUTS = 8
WIDTH = 48
BATCH = 256
MOST_UPDATES = 1_500
MOST_PASSES = 3  # more would learn a small cohort by heart
USUAL_SPREAD_MGDL = 40
USUAL_CHANGE_MGDL = np.array([6, 14, 23, 30, 37, 49, 60], np.float32)  # at each horizon


def glucose_without_gaps(windows: Windows) -> np.ndarray:
    """Straight lines between a window's own readings. Its last step is always known."""
    glucose = windows.values[:, :, 0].copy()
    known = windows.mask[:, :, 0].copy()
    glucose[:, 0] = glucose[np.arange(len(windows)), known.argmax(axis=1)]
    known[:, 0] = True
    return np.interp(np.arange(glucose.size), np.flatnonzero(known), glucose[known]).reshape(glucose.shape)


def encode(windows: Windows) -> tuple[Tensor, np.ndarray]:
    """The inputs, of about unit size, and the mg/dL that an output of 1 stands for. No row depends on another."""
    _, bolus, carbs, sine, cosine = np.moveaxis(windows.values, 2, 0)
    glucose = glucose_without_gaps(windows)
    # So that what is learned from wide swings also serves narrow ones.
    scale = np.sqrt(glucose.std(axis=1, keepdims=True) / USUAL_SPREAD_MGDL + 0.1).astype(np.float32)
    over_mean = (glucose - glucose.mean(axis=1, keepdims=True)) / USUAL_SPREAD_MGDL / scale
    step = np.diff(glucose, prepend=glucose[:, :1]) / USUAL_CHANGE_MGDL[0] / scale
    level = (glucose - 140) / 60
    inputs = [over_mean, step, level, windows.mask[:, :, 0], np.sqrt(bolus), np.sqrt(carbs / 10), sine, cosine]
    return torch.from_numpy(np.stack(inputs, axis=2, dtype=np.float32)), scale * USUAL_CHANGE_MGDL


class Gru(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(STEPS_A_TOKEN * INPUTS, WIDTH)
        self.gru = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.head = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, len(USUAL_CHANGE_MGDL)))

    def forward(self, inputs: Tensor) -> Tensor:
        tokens = self.embed(inputs.reshape(len(inputs), -1, STEPS_A_TOKEN * INPUTS))
        states, _ = self.gru(tokens)
        return self.head(torch.cat([states[:, -1], tokens[:, -1]], dim=1))

    @classmethod
    def fit(cls, windows: Windows) -> Self:
        """On the people of the other folds."""
        torch.manual_seed(0)
        updates = min(MOST_UPDATES, 1 + MOST_PASSES * len(windows) // BATCH)
        return cls().learn(windows, updates, rate=6e-3)

    def tuned(self, windows: Windows) -> Self:
        """Called on a copy, with the training part of someone who was left out."""
        return self.learn(windows, updates=15, rate=3e-4)

    def learn(self, windows: Windows, updates: int, rate: float) -> Self:
        inputs, unit_mgdl = encode(windows)
        changes = torch.from_numpy((windows.targets - windows.now) / unit_mgdl)
        optimiser = torch.optim.AdamW(self.parameters(), rate, weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, updates)
        for rows in torch.randint(len(windows), (updates, BATCH), generator=torch.Generator().manual_seed(0)):
            known = changes[rows].isfinite()  # a target that fell in a gap is NaN
            loss = nn.functional.huber_loss(self(inputs[rows])[known], changes[rows][known], delta=2)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        return self

    @torch.no_grad()
    def predict(self, windows: Windows) -> np.ndarray:
        inputs, unit_mgdl = encode(windows)
        changes = torch.cat([self(batch) for batch in inputs.split(BATCH)])
        return windows.now + changes.numpy() * unit_mgdl


MODEL = window_model("gru", Gru.fit, label="GRU", steps=STEPS, channels=CHANNELS)
