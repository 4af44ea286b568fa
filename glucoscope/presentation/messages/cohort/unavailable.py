"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.cohort.reasons import BadDetails, BadManifest, BadSheet, NoComparison, NoData, SkipReason
from glucoscope.presentation.messages.translation import N_

SENTENCES: dict[Enum, str] = {
    SkipReason.TITLE: N_("Row {row} stands above the table."),
    SkipReason.TOO_MANY_CELLS: N_("Row {row} has more cells than the header has names."),
    SkipReason.NO_PERSON: N_("Row {row} names nobody."),
    SkipReason.UNKNOWN_PERSON: N_("Row {row} names “{person}”, who has no data here."),
    SkipReason.AMBIGUOUS_PERSON: N_(
        "Row {row} names “{person}”, and several people have that name. Rename one of them."
    ),
    SkipReason.NO_RECORD_NUMBER: N_("Row {row} gives {person} no record number."),
    SkipReason.REPEAT: N_("Row {row} repeats an earlier row about {person}."),
    SkipReason.NO_VISIT: N_("Row {row} names no visit for {person}."),
    SkipReason.NO_DATES: N_("Row {row} lacks a start or an end, so {person} missed that visit."),
    SkipReason.NOT_A_DATE: N_("Row {row} gives {person} a start or an end that is not a date, such as 2025-01-31."),
    SkipReason.REVERSED: N_("Row {row} gives {person} a visit that ends before it starts."),
    BadSheet.MISSING_COLUMN: N_("No column is headed “{column}”. Give a CSV file or a workbook that has: {needed}."),
    BadSheet.REPEATED_COLUMN: N_("Row {row} names the column “{column}” twice."),
    BadSheet.STRAY_QUOTE: N_("Row {row} has a stray quotation mark, so where its cells end cannot be told."),
    BadSheet.NO_ROWS: N_("The table has no rows below its header."),
    BadSheet.TOO_MANY_ROWS: N_("The table has more than {most:,} rows."),
    BadSheet.REPEATED_PERSON: N_("Row {row} names {person} again, with other values than row {other_row}."),
    BadSheet.OPEN_DATE_ORDER: N_(
        "The dates do not show whether “{text}” has the day or the month first. Write dates as YYYY-MM-DD."
    ),
    BadSheet.REPEATED_VISIT: N_("Row {row} gives {person} the visit “{visit}” again, after row {other_row}."),
    BadSheet.OVERLAP: N_("Row {row} overlaps row {other_row}: {person} cannot be at two visits on one date."),
    BadSheet.TWO_ARMS: N_("Row {row} puts {person} in another arm than row {other_row} does."),
    BadSheet.NO_START: N_("{person} has “{text}” as their start. Write dates as YYYY-MM-DD."),
    BadSheet.NOT_A_ROSTER: N_("No column is headed “record number” or “person”. A roster needs one of them."),
    BadSheet.OPEN_BIRTH_DATE: N_(
        "Row {row} has the birth date “{text}”, and the file does not show whether the day or the month comes first. "
        "Say which, or write dates as YYYY-MM-DD."
    ),
    BadSheet.SHORT_BIRTH_YEAR: N_(
        "Row {row} has the birth date “{text}”, which does not show the century. Write the year with four digits."
    ),
    BadSheet.NOT_A_BIRTH_DATE: N_("Row {row} has “{text}”, which cannot be a birth date. Write dates as YYYY-MM-DD."),
    BadSheet.LONG_DETAIL: N_("Row {row} has a name or a record number of more than {most} characters."),
    BadSheet.TWO_PATIENTS: N_("Row {row} names {person}, but has the record number of {other}."),
    NoData.NO_FILES: N_("No files yet."),
    BadDetails.NO_NAME: N_("A name cannot be empty."),
    BadDetails.TOO_LONG: N_("A name or a record number can have up to {most} characters."),
    BadDetails.NOT_A_BIRTH_DATE: N_("Write the birth date as year, month and day, such as 1980-04-23."),
    BadDetails.NUMBER_TAKEN: N_("{person} already has the record number {number}."),
    BadDetails.CONTRADICTION: N_(
        "Their record numbers or birth dates differ: {first} and {second}. If they are one person, correct that first."
    ),
    BadDetails.DELETED: N_("This person is not here. They may have been deleted."),
    BadDetails.STALE_PLAN: N_("The patients have changed meanwhile, so nothing was saved. Look at the roster again."),
    BadDetails.ROSTER_GONE: N_("This roster is no longer waiting. Choose the file again."),
    NoComparison.UNKNOWN_VISIT: N_("No row has the visit “{visit}”. The visits are: {visits}."),
    NoComparison.SAME_VISIT: N_("The baseline and the follow-up must be two different visits."),
    NoComparison.NO_ARM: N_("Row {row} gives {person} no arm. A comparison needs a column “arm”, filled for everyone."),
    NoComparison.ONE_ARM: N_("Rows {row} to {last_row} all have the arm “{arm}”. A comparison needs two or more arms."),
    NoComparison.UNKNOWN_ARM: N_("No row has the arm “{arm}”. The arms are: {arms}."),
    NoComparison.SMALL_ARM: N_("Row {row} has the only person in the arm “{arm}”. Each arm needs at least {needed}."),
    NoComparison.UNKNOWN_COVARIATE: N_("The windows have no column “{covariate}” to adjust for."),
    NoComparison.NO_COVARIATE: N_(
        "Row {row} gives {person} no “{covariate}”. Fill it in, or do not adjust for that column."
    ),
    NoComparison.MIXED_COVARIATE: N_(
        "Row {row} has “{text}” under “{covariate}”, where other rows have numbers. "
        "Correct it, or do not adjust for that column."
    ),
    NoComparison.FEW_LEFT: N_(
        "The arm “{arm}” needs at least {needed} people with enough data, and has {people}. "
        "The endpoints give each person's reason. For shorter windows, lower the minimum days or the minimum wear."
    ),
    NoComparison.NOT_ESTIMABLE: N_(
        "The arms cannot be told apart from the covariates: either a covariate fully predicts the arm, or there are "
        "too few people for so many covariates. Adjust for fewer."
    ),
    BadManifest.NOT_A_MANIFEST: N_("This is not a manifest, or it has been damaged."),
    BadManifest.MISSING_FILE: N_(
        "No file that was given, and none in the library, has the hash of {person}'s “{file}”. "
        "Give the folder that holds it, exactly as it was."
    ),
    BadManifest.NO_FILE: N_("{person}'s readings are in no file that is still there, so no manifest can name them."),
    BadManifest.OTHER_NUMBERS: N_("These numbers differ from those in the manifest, which version {version} wrote."),
}
