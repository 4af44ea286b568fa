"""The inputs, in order, of a model file that does not name its own."""

UNNAMED_FILE_FEATURES = tuple(
    """
    level log_level near_low step_0_5m step_5_10m step_10_15m step_15_20m step_20_25m step_25_30m step_30_35m
    step_35_40m step_40_45m step_45_50m step_50_60m step_60_75m step_75_90m step_90_105m step_105_120m step_120_150m
    step_150_180m step_180_240m step_240_300m step_300_360m change_10m change_15m change_30m change_60m change_120m bend
    bend_before under_peak over_trough slope slope_before spacing after_gap_20m after_gap_120m after_gap_720m
    over_mean_180m spread_180m over_mean_480m spread_480m over_mean_1d spread_1d over_mean_3d spread_3d over_mean_14d
    spread_14d speed_45m jerk_45m speed_180m jerk_180m speed_1d jerk_1d speed_7d jerk_7d usual_spacing usually_low
    history trend_gain_30m trend_carried_30m trend_gain_60m trend_carried_60m away_gain_30m away_carried_30m
    away_gain_60m away_carried_60m day_sine_1 day_sine_2 day_sine_3 day_sine_4 day_cosine_1 day_cosine_2 day_cosine_3
    day_cosine_4 weekend usual_3d_level_0m usual_3d_level_60m usual_3d_level_120m usual_3d_rise_-60_-30m
    usual_3d_rise_-30_0m usual_3d_rise_0_15m usual_3d_rise_15_30m usual_3d_rise_30_60m usual_3d_rise_60_90m
    usual_3d_rise_90_120m usual_21d_level_0m usual_21d_level_60m usual_21d_level_120m usual_21d_rise_-60_-30m
    usual_21d_rise_-30_0m usual_21d_rise_0_15m usual_21d_rise_15_30m usual_21d_rise_30_60m usual_21d_rise_60_90m
    usual_21d_rise_90_120m dose_habit_0m dose_habit_30m dose_habit_60m meal_habit_0m meal_habit_30m meal_habit_60m
    dose_0_5m dose_5_10m dose_10_15m dose_15_20m dose_20_30m dose_30_45m dose_45_60m dose_60_90m dose_90_120m
    dose_120_180m dose_180_240m dose_240_360m after_dose_30m after_dose_180m after_dose_1d latest_dose carbs_0_5m
    carbs_5_10m carbs_10_15m carbs_15_20m carbs_20_30m carbs_30_45m carbs_45_60m carbs_60_90m carbs_90_120m
    carbs_120_180m carbs_180_240m carbs_240_360m after_carbs_30m after_carbs_180m after_carbs_1d latest_carbs
    after_long_acting_120m after_long_acting_900m basal_now basal_0_15m basal_15_30m basal_30_60m basal_60_90m
    basal_90_120m basal_120_180m basal_180_300m pumping
    """.split()  # noqa: SIM905
)
