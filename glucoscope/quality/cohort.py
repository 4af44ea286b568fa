from glucoscope.quality.old.cohort import cohort_table, person_row  # noqa: F401  TRANSITIONAL
