"""How the reader writes numbers and dates, and sentences that wait to be put into the reader's language."""
