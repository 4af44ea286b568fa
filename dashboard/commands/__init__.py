"""What each command does; dashboard.cli only declares them."""
