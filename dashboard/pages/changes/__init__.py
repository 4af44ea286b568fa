"""The cards of Trends on whether a change helped, and on the laboratory's HbA1c."""
