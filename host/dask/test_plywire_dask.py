"""Runs the script on a scheduler and two workers, all on 127.0.0.1. PLYWIRE names the program to test."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from distributed import LocalCluster

HERE = Path(__file__).resolve().parent
PLYWIRE = str(Path(os.environ.get("PLYWIRE", HERE.parents[1] / "target/debug/plywire")).resolve())
POSITIONS = 'r3k2r/ppq2ppp/2nbpn2/3p1b2/3P1B2/2NBPN2/PPQ2PPP/R3K2R w KQkq - id "both may castle";\n'
SWEEP = ["sweep", "--vary", "chip.plies=0..3", "--vary", "chip.count=1,2", "--depth", "4", "--positions", "p.epd"]
MATCH = ["match", "--first", "chiptest", "--second", "belle", "--games", "6", "--tc", "0.2+0.002"]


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


@pytest.mark.skipif(os.name != "posix", reason="kills the worker from a shell script")
def test_a_sweep_that_loses_a_worker_equals_a_local_one(cluster: LocalCluster, tmp_path: Path) -> None:
    # In place of the program: the first time that shard 3 starts, it kills the worker that started it.
    fatal = tmp_path / "fatal"
    fatal.write_text(
        "#!/bin/sh\n"
        f'case "$*" in *"--shard 3/8") mkdir "{tmp_path}/killed" 2>/dev/null && kill -9 $PPID && exit;; esac\n'
        f'exec "{PLYWIRE}" "$@"\n'
    )
    fatal.chmod(0o755)
    command = script(cluster, tmp_path, SWEEP, shards=8)
    command[command.index(PLYWIRE)] = str(fatal)

    far = run(command, tmp_path)
    near = run([PLYWIRE, *SWEEP, "--out", "near", "--json"], tmp_path)
    assert far.returncode == 0, far.stderr
    assert (tmp_path / "killed").exists()
    assert len(repeatable(far.stdout)["points"]) == 8
    assert repeatable(far.stdout) == repeatable(near.stdout)
    assert (tmp_path / "far/report.html").read_text() == (tmp_path / "near/report.html").read_text()

    again = run(command, tmp_path)
    assert (again.stdout, again.stderr) == (far.stdout, ""), "finished shards are not run again"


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
