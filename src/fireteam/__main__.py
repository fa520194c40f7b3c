"""The start of the `fireteam` command, and of `python -m fireteam`."""

import gc
import os
import signal


def main() -> None:
    # Loading the libraries takes a while. A KeyboardInterrupt inside one would show a traceback,
    # or turn into another error, and there is nothing to save yet.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    # The libraries are many objects that live on, which the collector would visit in vain.
    gc.disable()
    from fireteam.cli import _app

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, usual)
    _app.main()


if __name__ == "__main__":
    main()
