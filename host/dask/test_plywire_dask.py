"""Runs the script on a scheduler and two workers, all on 127.0.0.1. PLYWIRE names the program to test."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import psutil  # type: ignore[import-untyped]
import pytest
from distributed import LocalCluster

HERE = Path(__file__).resolve().parent
PLYWIRE = str(Path(os.environ.get("PLYWIRE", HERE.parents[1] / "target/debug/plywire")).resolve())
POSITIONS = 'r3k2r/ppq2ppp/2nbpn2/3p1b2/3P1B2/2NBPN2/PPQ2PPP/R3K2R w KQkq - id "both may castle";\n'
SWEEP = ["sweep", "--vary", "chip.plies=0..3", "--vary", "chip.count=1,2", "--depth", "4", "--positions", "p.epd"]
MATCH = ["match", "--first", "chiptest", "--second", "belle", "--games", "6", "--tc", "0.2+0.002"]


needs_shell = pytest.mark.skipif(os.name != "posix", reason="the fault is a shell script")


@pytest.fixture
def cluster() -> Iterator[LocalCluster]:
    # Left to choose an address itself, Dask probes one outside.
    addresses: dict[str, Any] = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as started:
        yield started


def script(cluster: LocalCluster, folder: Path, command: list[str], shards: int) -> list[str]:
    if not (folder / "p.epd").exists():
        (folder / "p.epd").write_text(POSITIONS)
    options = ["--scheduler", cluster.scheduler_address, "--shards", str(shards), "--out", "far", "--send", "p.epd"]
    return [sys.executable, str(HERE / "plywire_dask.py"), "--plywire", PLYWIRE, "--json", *options, "--", *command]


def run(command: list[str], folder: Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=False)


def repeatable(text: str) -> dict[str, Any]:
    """A JSON object without its `wall_` fields, at any depth."""
    result: dict[str, Any] = json.loads(
        text, object_hook=lambda fields: {key: value for key, value in fields.items() if not key.startswith("wall_")}
    )
    return result


def with_fault(command: list[str], folder: Path, fault: str) -> list[str]:
    """The command with a line of shell before each start of the program."""
    stand_in = folder / "stand-in"
    stand_in.write_text(f'#!/bin/sh\n{fault}\nexec "{PLYWIRE}" "$@"\n')
    stand_in.chmod(0o755)
    return [str(stand_in) if word == PLYWIRE else word for word in command]


def await_that(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start_endless(
    cluster: LocalCluster, folder: Path, shards: int = 1
) -> "tuple[subprocess.Popen[str], psutil.Process]":
    """The script, and a shard of it that has begun and would never end."""
    noted = folder / "pid"
    fault = f'echo $$ > "{noted}$$"; mv "{noted}$$" "{noted}"; exec sleep 1000'
    command = with_fault(script(cluster, folder, SWEEP, shards), folder, fault)
    client = subprocess.Popen(
        command,
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        # A test that runs in the background has inherited a deaf ear for this signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    await_that(noted.exists)
    return client, psutil.Process(int(noted.read_text()))


def has_ended(process: psutil.Process) -> bool:
    return not process.is_running()


@needs_shell
@pytest.mark.parametrize("signal_name", ["KILL", "INT"])
def test_a_shard_that_is_killed_is_tried_again(cluster: LocalCluster, tmp_path: Path, signal_name: str) -> None:
    fault = f'mkdir "{tmp_path}/killed" 2>/dev/null && {{ kill -{signal_name} $$; exit 130; }}'
    far = run(with_fault(script(cluster, tmp_path, SWEEP, shards=2), tmp_path, fault), tmp_path)
    assert far.returncode == 0, far.stderr
    assert (tmp_path / "killed").exists()


@needs_shell
def test_a_shard_that_always_dies_ends_the_run(cluster: LocalCluster, tmp_path: Path) -> None:
    far = run(with_fault(script(cluster, tmp_path, SWEEP, shards=1), tmp_path, "kill -KILL $$"), tmp_path)
    assert far.returncode == 1
    assert "shard 1/1 failed every time" in far.stderr


@needs_shell
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_abandoned_shard_stops(cluster: LocalCluster, tmp_path: Path, ending: int) -> None:
    client, shard = start_endless(cluster, tmp_path)
    client.send_signal(ending)
    client.communicate(timeout=120)
    await_that(lambda: has_ended(shard))


@needs_shell
def test_a_lost_scheduler_gives_a_message_and_stops_its_shards(cluster: LocalCluster, tmp_path: Path) -> None:
    client, shard = start_endless(cluster, tmp_path)
    assert cluster.scheduler is not None
    cluster.sync(cluster.scheduler.close)
    message = client.communicate(timeout=120)[1]
    assert client.returncode == 1
    assert "was lost" in message
    assert "Traceback" not in message
    await_that(lambda: has_ended(shard))


@needs_shell
def test_the_scheduler_holds_no_copy_of_a_sent_file_for_each_shard(cluster: LocalCluster, tmp_path: Path) -> None:
    size = 1_000_000
    (tmp_path / "p.epd").write_text(POSITIONS + "#" * size)
    client, _ = start_endless(cluster, tmp_path, shards=8)
    assert cluster.scheduler is not None
    known = cluster.scheduler.tasks
    await_that(lambda: len(known) == 9)
    tasks = list(known.values())
    recipes = sum(len(cloudpickle.dumps(task.run_spec)) for task in tasks)
    sizes = [task.nbytes for task in tasks if task.run_spec is None]
    client.terminate()
    client.communicate(timeout=120)
    assert recipes < size
    assert len(sizes) == 1
    assert sizes[0] > size


def test_self_play_gives_a_file_of_different_games_for_each_shard(cluster: LocalCluster, tmp_path: Path) -> None:
    selfplay = ["selfplay", "--games", "5", "--move-positions", "100", "--write", "pgn", "--concurrency", "1"]
    far = run(script(cluster, tmp_path, selfplay, shards=2), tmp_path)
    assert far.returncode == 0, far.stderr
    listed = [run([PLYWIRE, "inspect", name, "--json"], tmp_path) for name in json.loads(far.stdout)["files"]]
    games = [tuple(game["moves"]) for file in listed for game in json.loads(file.stdout)["games"]]
    assert len(games) == len(set(games)) == 5


@needs_shell
def test_a_sweep_that_loses_a_worker_equals_a_local_one(cluster: LocalCluster, tmp_path: Path) -> None:
    # The first time that shard 3 starts, it kills the worker, which is the parent of its guardian.
    worker = f"""$("{sys.executable}" -c "import psutil; print(psutil.Process($PPID).ppid())")"""
    fault = f'case "$*" in *"--shard 3/8") mkdir "{tmp_path}/killed" 2>/dev/null && kill -9 {worker} && exit;; esac'
    command = with_fault(script(cluster, tmp_path, SWEEP, shards=8), tmp_path, fault)

    far = run(command, tmp_path)
    near = run([PLYWIRE, *SWEEP, "--out", "near", "--json"], tmp_path)
    assert far.returncode == 0, far.stderr
    assert (tmp_path / "killed").exists()
    assert len(repeatable(far.stdout)["points"]) == 8
    assert repeatable(far.stdout) == repeatable(near.stdout)
    assert (tmp_path / "far/report.html").read_text() == (tmp_path / "near/report.html").read_text()

    again = run(command, tmp_path)
    assert again.stdout == far.stdout
    assert "is done" not in again.stderr, "finished shards are not run again"


def test_a_match_equals_a_local_one(cluster: LocalCluster, tmp_path: Path) -> None:
    match = [*MATCH, "--clock", "simulated"]
    far = run(script(cluster, tmp_path, match, shards=2), tmp_path)
    assert far.returncode == 0, far.stderr
    assert repeatable(far.stdout) == repeatable(run([PLYWIRE, *match, "--json"], tmp_path).stdout)


def test_a_refusal_on_a_worker_is_shown(cluster: LocalCluster, tmp_path: Path) -> None:
    far = run(script(cluster, tmp_path, ["sweep", "--vary", "chip.plys=1,2"], shards=2), tmp_path)
    assert far.returncode == 1
    assert "chip.plys" in far.stderr
    assert "Traceback" not in far.stderr
