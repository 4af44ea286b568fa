"""What pages are made of: cards, controls, forms, plots and tables, with the callbacks that serve them."""
