"""The checks that check_web.py runs in Chromium."""
