"""A gettext catalogue and a glossary for each language."""
