"""The time that each sensor reading stands for."""

import random
from statistics import median

import numpy as np

from glucoscope.core.readings import sensor_readings


def test_a_reading_counts_up_to_the_interval_nearest_the_median_of_eleven_steps():
    steps_min = random.Random(1).choices([1, 1.5, 3, 4, 5, 7.5, 10, 12.5, 15], k=300)
    elapsed_min = np.cumsum([0, *steps_min])
    zeros = np.zeros(len(elapsed_min))
    weights_min = sensor_readings(zeros, elapsed_min, zeros, zeros, zeros).weight_min
    for index in range(5, 295):
        usual_min = median(steps_min[index - 5 : index + 6])
        _, interval_min = min((abs(interval - usual_min), interval) for interval in (1, 2, 3, 5, 10, 15))
        assert weights_min[index] == min(steps_min[index], interval_min)
