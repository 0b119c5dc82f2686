"""Trains a small memory agent on Onbook's log, and serves it."""
