"""What each framework's bot says: a streamed answer with a slow start and a pause in the middle."""

import time

PAUSE = 1.5


def words(message, turn):
    time.sleep(0.5)
    if message == "crash":
        raise RuntimeError("The model is down")
    for word in f"Answer {turn} to {message} starts here, | and ends with [a link](/docs).".split():
        if word == "|":
            if message == "crash later":
                raise RuntimeError("The model went down")
            time.sleep(PAUSE)
        else:
            yield word + " "
            time.sleep(0.02)
