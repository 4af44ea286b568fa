"""Several exports of one person become one record, in which nothing counts twice."""
