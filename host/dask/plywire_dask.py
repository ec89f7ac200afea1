#!/usr/bin/env python3
"""Run the shards of a Plywire sweep, match or self-play on a Dask cluster, and gather them here.

Example:
  plywire_dask.py --scheduler tcp://HOST:8786 --shards 16 --out study -- sweep --vary chip.plies=0..4
"""

import argparse
import hashlib
import json
import logging
import subprocess
import sys
import tempfile
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, KilledWorker, get_worker, wait
from distributed import TimeoutError as DaskTimeoutError  # Before Python 3.11 it is not the built-in one.

# How often a shard is started before its failure ends the run.
ATTEMPTS = 4
POLL_SECONDS = 0.5
# Plywire's statuses for a refusal, which another attempt would only repeat.
REFUSED = (1, 2)
# Self-play gives each shard a seed of its own, and none of another run's.
MOST_SHARDS = 100_000

# Runs a command for as long as its own input stays open. A worker's death closes that too.
GUARDIAN = """
import os, subprocess, sys, threading
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: (os.read(0, 1), child.kill()), daemon=True).start()
status = child.wait()
os._exit(128 - status if status < 0 else status)
"""


class ShardError(Exception):
    """A shard cannot be made."""


@dataclass(frozen=True)
class Shard:
    name: str
    command: list[str]
    # The file in which the command leaves its result, if not on standard output.
    product: str | None
    path: Path


def run_shard(command: list[str], product: str | None, files: dict[str, bytes]) -> bytes | str:
    """Run a shard on a worker, in a fresh folder that holds the sent files. Return its result, or a refusal's text.

    Any other failure is raised, for Dask to retry.
    """
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with tempfile.TemporaryDirectory(prefix="plywire-") as folder:
        for name, contents in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            guarded = [sys.executable, "-c", GUARDIAN, *command]
            with subprocess.Popen(guarded, cwd=folder, stdin=subprocess.PIPE, stdout=output, stderr=errors) as shard:
                # Dask cannot stop a task that nobody wants any more. It only marks it.
                while shard.returncode is None and task.state != "cancelled" and worker.status.name != "closing":
                    try:
                        shard.wait(POLL_SECONDS)
                    except subprocess.TimeoutExpired:
                        continue
            output.seek(0)
            errors.seek(0)
            if shard.returncode == 0:
                return Path(folder, product).read_bytes() if product else output.read()
            message = errors.read().decode(errors="replace").strip()
    if shard.returncode in REFUSED and "interrupted" not in message:
        return message.rpartition("error: ")[2] if "Traceback" not in message else message.splitlines()[-1]
    raise ChildProcessError(f"{command[0]} ended with status {shard.returncode}")


def sendable(name: str) -> str:
    """Accept only a path that stays inside the worker's folder."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise argparse.ArgumentTypeError(f"{name} must be a relative path below the current folder")
    return name


def program(name: str) -> str:
    """Make a path absolute, since a shard runs in another folder. A bare name is looked up on PATH."""
    return name if Path(name).name == name else str(Path(name).resolve())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="the Dask scheduler")
    parser.add_argument("--shards", required=True, type=int, metavar="N", help="parts to divide the work into")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="folder for shards and results")
    parser.add_argument("--plywire", default="plywire", type=program, help="the program, here and on workers")
    parser.add_argument(
        "--send", action="append", default=[], type=sendable, metavar="FILE", help="copy an input to the workers"
    )
    parser.add_argument("--json", action="store_true", help="print the merged result as JSON")
    parser.add_argument("command", nargs="+", help="after --: sweep, match or selfplay, with its arguments")
    arguments = parser.parse_args()
    if not 1 <= arguments.shards <= MOST_SHARDS:
        parser.error(f"--shards must be from 1 to {MOST_SHARDS}")
    if arguments.command[0] not in ("sweep", "match", "selfplay"):
        parser.error("only sweep, match and selfplay divide into shards")
    return arguments


def divide(arguments: argparse.Namespace, files: dict[str, bytes]) -> list[Shard]:
    # Named for the work, so that another command never picks up these shards.
    work = json.dumps([arguments.command, {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}])
    folder = arguments.out / "shards" / hashlib.sha256(work.encode()).hexdigest()[:16]
    count = arguments.shards
    if arguments.command[0] != "selfplay":
        command = [arguments.plywire, *arguments.command, "--json", "--shard"]
        return [
            Shard(f"{index}/{count}", [*command, f"{index}/{count}"], None, folder / f"{index}-of-{count}.json")
            for index in range(1, count + 1)
        ]

    parser = argparse.ArgumentParser(prog="selfplay", add_help=False, allow_abbrev=False)
    parser.add_argument("--games", required=True, type=int)
    parser.add_argument("--seed", default=1, type=int)
    parser.add_argument("--write", default="positions")
    own, rest = parser.parse_known_args(arguments.command)
    count = max(1, min(count, own.games))
    extension = {"pgn": "pgn", "moves": "txt"}.get(own.write, "epd")
    shards = []
    for index in range(1, count + 1):
        product = f"{index}-of-{count}.{extension}"
        games, seed = (own.games + count - index) // count, own.seed * MOST_SHARDS + index
        flags = [f"--games={games}", f"--seed={seed}", f"--write={own.write}", f"--out={product}"]
        shards.append(Shard(f"{index}/{count}", [arguments.plywire, *rest, *flags], product, folder / product))
    return shards


def run_missing(client: Client, shards: list[Shard], files: dict[str, bytes]) -> None:
    """Run shards and keep their results. Those whose inputs were lost with a worker are left undone."""
    client.wait_for_workers(1)
    # As an argument, the files would reach the scheduler once for every shard.
    [sent] = client.scatter([files], broadcast=True, hash=False)
    running: dict[Future[bytes | str], Shard] = {
        client.submit(run_shard, shard.command, shard.product, sent, pure=False, retries=ATTEMPTS - 1): shard
        for shard in shards
    }
    while running and client.status == "running":
        try:
            done = wait(list(running), timeout=POLL_SECONDS, return_when="FIRST_COMPLETED").done
        except DaskTimeoutError:
            continue
        except CancelledError:
            done = [future for future in running if future.done()]
        for future in done:
            keep(running.pop(future), future)


def keep(shard: Shard, future: "Future[bytes | str]") -> None:
    try:
        result = future.result()
    except CancelledError:
        return
    except (ChildProcessError, KilledWorker) as error:
        raise ShardError(f"shard {shard.name} failed every time: {error}") from error
    if isinstance(result, str):
        raise ShardError(result)
    shard.path.parent.mkdir(parents=True, exist_ok=True)
    partial = shard.path.with_suffix(".partial")
    partial.write_bytes(result)
    partial.replace(shard.path)
    print(f"shard {shard.name} is done", file=sys.stderr, flush=True)


def gather(arguments: argparse.Namespace) -> list[Path]:
    """Run the shards that the folder does not hold yet, and return the files of all."""
    files = {name: Path(name).read_bytes() for name in arguments.send}
    shards = divide(arguments, files)

    def missing() -> list[Shard]:
        return [shard for shard in shards if not shard.path.exists()]

    if missing():
        with Client(arguments.scheduler) as client:
            for _ in range(ATTEMPTS):
                if missing():
                    run_missing(client, missing(), files)
                if missing() and client.status != "running":
                    raise ShardError(f"the scheduler at {arguments.scheduler} was lost; the same command resumes")
    if missing():
        raise ShardError(f"{len(missing())} shards were cancelled every time; the same command resumes")
    return [shard.path for shard in shards]


def main() -> int:
    arguments = parse_arguments()
    # Dask logs a traceback for each fault that gets a message here.
    logging.disable(logging.CRITICAL)
    try:
        paths = gather(arguments)
        if arguments.command[0] == "selfplay":
            names = [str(path) for path in paths]
            print(json.dumps({"format": 1, "files": names}) if arguments.json else "\n".join(names))
            return 0
        merge = [arguments.plywire, "merge", f"--out={arguments.out}", *(["--json"] if arguments.json else [])]
        return subprocess.run([*merge, "--", *paths], check=False).returncode
    except (ShardError, OSError, DaskTimeoutError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; the same command resumes", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
