"""Reading a bot's reply, whichever kind of target received it."""
