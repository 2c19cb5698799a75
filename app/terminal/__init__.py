"""Conversations at the keyboard: playing, following a game played elsewhere, and replays."""
