"""The Dash app, which is built on the glucoscope library."""
