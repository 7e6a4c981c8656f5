"""Work for job tests, where a job's process can import it."""

import os
import tempfile
import time


def quick(progress):
    return b"answer"


def endless(progress):
    tempfile.mkstemp(".private")
    progress(str(os.getpid()), 0.5)
    time.sleep(60)


def crash(progress):
    os._exit(1)
