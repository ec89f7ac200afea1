#!/usr/bin/env python3
"""Run the shards of a Plywire sweep or match on a Dask cluster, and merge them here.

Example:
  plywire_dask.py --scheduler tcp://HOST:8786 --shards 16 --out study -- sweep --vary chip.plies=0..4
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import Client, KilledWorker, as_completed


class ShardError(Exception):
    """Plywire refused a shard or failed in it."""


def run_shard(command: list[str], files: dict[str, bytes]) -> bytes:
    """Run a shard on a worker, in a fresh folder that holds the sent files, and return its JSON."""
    with tempfile.TemporaryDirectory(prefix="plywire-") as folder:
        for name, contents in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise ShardError(message or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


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
    parser.add_argument("command", nargs="+", help="after --: sweep or match, with its arguments")
    arguments = parser.parse_args()
    if arguments.shards < 1:
        parser.error("--shards must be at least 1")
    if arguments.command[0] not in ("sweep", "match"):
        parser.error("only sweep and match divide into shards")
    return arguments


def gather_shards(arguments: argparse.Namespace) -> list[Path]:
    """Run the shards that the folder does not hold yet, and return the files of all."""
    files = {name: Path(name).read_bytes() for name in arguments.send}
    # Named for the work, so that another command never picks up these shards.
    work = json.dumps([arguments.command, {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}])
    folder = arguments.out / "shards" / hashlib.sha256(work.encode()).hexdigest()[:16]
    count = arguments.shards
    paths = {f"{index}/{count}": folder / f"{index}-of-{count}.json" for index in range(1, count + 1)}
    command = [arguments.plywire, *arguments.command, "--json", "--shard"]

    with Client(arguments.scheduler) as client:
        # Dask itself gives a lost worker's shards to another.
        running = {
            client.submit(run_shard, [*command, shard], files, pure=False): shard
            for shard, path in paths.items()
            if not path.exists()
        }
        for future in as_completed(running):
            shard, result = running.pop(future), future.result()
            folder.mkdir(parents=True, exist_ok=True)
            partial = paths[shard].with_suffix(".partial")
            partial.write_bytes(result)
            partial.replace(paths[shard])
            print(f"shard {shard} is done", file=sys.stderr, flush=True)
    return list(paths.values())


def main() -> int:
    arguments = parse_arguments()
    try:
        shards = gather_shards(arguments)
        merge = [arguments.plywire, "merge", f"--out={arguments.out}", *(["--json"] if arguments.json else [])]
        return subprocess.run([*merge, "--", *shards], check=False).returncode
    except (ShardError, KilledWorker, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; the same command resumes", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
