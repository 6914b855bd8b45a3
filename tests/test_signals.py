"""Ctrl-C and SIGTERM stop postag wherever it is, and leave no partial file."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core import event

import postag
from postag._jit import kernel
from postag.files import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

# A program whose `list` command does something else while it writes a file.
PROGRAM = """
import os, signal, sys, threading, time
from postag.cli import listing, main
from postag.files import replacing

class Finalized:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def write(**options):
    with replacing("out.txt") as file:
        file.write(b"new")
        {work}

listing.command.callback = write
main(["list"])
"""


def start(arguments, folder, **options):
    def default_handlers():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    (folder / "out.txt").write_text("old")
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(Path(postag.__path__[0]).parent)},
        preexec_fn=default_handlers,
        stderr=subprocess.PIPE,
        **options,
    )


def outcome(process, folder):
    """The exit code, standard error, and every file with its text."""
    with process:
        try:
            code = process.wait(60)
        finally:
            process.kill()
        return code, process.stderr.read(), {p.name: p.read_text() for p in folder.iterdir()}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_during_tagging_leaves_the_old_file(name, toy, tmp_path, tmp_path_factory):
    number, model = signal.Signals[name], tmp_path_factory.mktemp("model") / "m.postag"
    postag.train("most-frequent", toy).save(model)
    arguments = ["-m", "postag", "tag", "-m", model, "--format", "tokens", "-o", "out.txt"]
    process = start(arguments, tmp_path, stdin=subprocess.PIPE)
    # A pipe holds far less than this, so the command is at work by the time that it is all written.
    process.stdin.write(b"the dog runs\n" * 400_000)
    process.stdin.flush()
    assert len(list(tmp_path.glob("*.part"))) == 1
    process.send_signal(number)
    code, errors, files = outcome(process, tmp_path)
    assert (code, files) == (128 + number, {"out.txt": "old"})
    assert b"Traceback" not in errors


@pytest.mark.parametrize(
    ("work", "code"),
    [
        ("Finalized(); time.sleep(600)", 130),
        # Python runs no handler during this call, as during a kernel, and releases the GIL.
        (
            "threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGTERM]).start();"
            "import hashlib; hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)",
            143,
        ),
    ],
    ids=["in a finalizer", "in compiled code"],
)
def test_a_command_stops_where_python_cannot_raise(work, code, tmp_path):
    process = start(["-c", PROGRAM.format(work=work)], tmp_path)
    assert outcome(process, tmp_path) == (code, b"", {"out.txt": "old"})


def test_the_watchdog_takes_no_descriptor_that_a_user_might_name(tmp_path):
    work = "replacing('/dev/fd/4').__enter__()"
    code, errors, _ = outcome(start(["-c", PROGRAM.format(work=work)], tmp_path), tmp_path)
    assert (code, errors) == (1, b"postag: error: /dev/fd/4: cannot write: Bad file descriptor\n")


def test_sigterm_during_a_save_from_python_leaves_no_draft(tmp_path):
    code = (
        "import os, signal, postag; tagger = postag.train('most-frequent', [[('a', 'X')]]);"
        "os.fsync = lambda file: signal.raise_signal(signal.SIGTERM); tagger.save('out.txt')"
    )
    process = start(["-c", code], tmp_path)
    assert outcome(process, tmp_path) == (-signal.SIGTERM, b"", {"out.txt": "old"})


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, print])
def test_writing_leaves_a_programs_sigterm_handler(handler, tmp_path):
    before = signal.signal(signal.SIGTERM, handler)
    try:
        with replacing(tmp_path / "out.txt"):
            assert handler is signal.SIG_DFL or signal.getsignal(signal.SIGTERM) is handler
    finally:
        assert signal.signal(signal.SIGTERM, before) is handler


def test_ctrl_c_in_a_finalizer_stops_a_compilation(monkeypatch):
    class Finalized:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    class Interrupter(event.Listener):
        def on_start(self, event):
            Finalized()

        def on_end(self, event):
            pass

    # The kernel is never saved, so every run has to compile it.
    monkeypatch.setattr("postag._jit.cache.write_entry", lambda name, content: Path())
    monkeypatch.setattr("postag._jit.cache._caches", [])

    @kernel
    def constant():
        return 42

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with (
            pytest.raises(KeyboardInterrupt),
            event.install_listener("numba:compile", Interrupter()),
        ):
            constant()
        assert not constant.signatures
        assert constant() == 42
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
