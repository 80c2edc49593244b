"""The fork server of a Python script. fork_server.rs describes the protocol.

Each copy runs the script in a new `__main__`. Taking the interpreter apart would then take longer
than most runs, so that is left out where nothing could print during it.
"""

import sys

# The current folder must not hide the modules below.
del sys.path[0]

import _socket
import atexit
import gc
import io
import os

CHANNEL = 1
LONGEST_REQUEST = 1 << 14

# Importing these does nothing that a script could tell from importing them later.
SHARED = (
    "array bisect collections copy dataclasses decimal fractions functools heapq itertools math "
    "operator queue random re statistics string threading typing"
)


def tell(number: int) -> None:
    os.write(CHANNEL, number.to_bytes(4, sys.byteorder))


def serve() -> "list[bytes]":
    """Returns only in a copy, with its arguments."""
    channel, child = _socket.socket(fileno=CHANNEL), 0
    tell(os.getpid())
    while True:
        request, control, _, _ = channel.recvmsg(LONGEST_REQUEST, _socket.CMSG_SPACE(12))
        if not request:
            os._exit(0)
        if child and hasattr(os, "waitid"):
            os.waitpid(child, 0)
        streams = memoryview(control[0][2]).cast("i")
        child = os.fork()
        os.setpgid(child, 0)
        for number, stream in enumerate(streams):
            if not child:
                os.dup2(stream, number)
            os.close(stream)
        if not child:
            channel.detach()
            return request.split(b"\0")[1:-1]
        tell(child)
        if not hasattr(os, "waitid"):
            # PyPy cannot wait without reaping.
            tell(os.waitpid(child, 0)[1])
            continue
        ending = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        assert ending
        tell(ending.si_status << 8 if ending.si_code == os.CLD_EXITED else ending.si_status)


def status_of(error: BaseException) -> int:
    if not isinstance(error, SystemExit):
        sys.excepthook(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        return 1
    if error.code is None or isinstance(error.code, int):
        return (error.code or 0) & 255
    print(error.code, file=sys.stderr)
    return 1


def flushed() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:  # noqa: BLE001
        return False
    return True


def may_print_at_shutdown(modules: int) -> bool:
    """The frozen objects are the server's, so `get_objects` gives only the script's."""
    if not hasattr(gc, "freeze") or len(sys.modules) != modules:
        return True
    kinds = set(map(type, gc.get_objects())) - {io.BytesIO, io.StringIO}
    return any(hasattr(kind, "__del__") for kind in kinds)


script = os.path.abspath(sys.argv[1])
with open(script, "rb") as file:
    code = compile(file.read(), script, "exec")
folder = os.path.dirname(os.path.realpath(script))
beside = {os.path.splitext(name)[0] for name in os.listdir(folder)}
if not beside & getattr(sys, "stdlib_module_names", beside):
    for name in set(SHARED.split()) & set(code.co_names):
        __import__(name)
sys.path.insert(0, folder)
server = sys.modules["__main__"]
main = sys.modules["__main__"] = type(sys)("__main__")
vars(main).update(__file__=script, __cached__=None, __builtins__=__builtins__, __annotations__={})
modules = len(sys.modules)
getattr(gc, "freeze", int)()

sys.argv = [os.fsdecode(word) for word in serve()]
status = 0
try:
    exec(code, vars(main))  # noqa: S102
except BaseException as error:  # noqa: BLE001
    status = status_of(error)
if "threading" in sys.modules:
    sys.modules["threading"]._shutdown()
atexit._run_exitfuncs()
if not may_print_at_shutdown(modules):
    os._exit(status if flushed() else 120)
getattr(gc, "unfreeze", int)()
del main
sys.exit(status)
