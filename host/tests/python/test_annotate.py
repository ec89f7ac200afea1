"""`annotate` loses nothing that python-chess reads in a file. Set GAMES to a folder to try its PGN files too."""

import io
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import chess.pgn
import pytest

EXPORTS = """[Event "Lichess"]
[Result "1-0"]

1. e4 { [%eval 0.18] [%clk 0:05:00] } 1... e5 2. Qh5?! { (0.2 → -0.3) Inaccuracy. Nf3 was best. } (2. Nf3 Nc6) 2... Nc6
3. Bc4 Nf6?? { [%eval #1] } 4. Qxf7# { White wins by checkmate. } 1-0

[Event "Chess.com"]
[Termination "B won by checkmate"]

1. f3 {[%clk 0:02:59.9]} 1... e5 {[%clk 0:02:58]} 2. g4 {[%clk 0:02:57.1]} 2... Qh4# {[%clk 0:02:50]} 0-1

[Event "ChessBase"]
[Annotator "Köhler"]

{[%evp 0,4,20,30] An
introduction} 1. d4 $1 d5 ({Also} 1... Nf6 $142 2. c4 (2. Bg5 $5 {[%cal Gg5f6]}) 2... e6 $11) 2. Qd3 Nf6 3. Qxh7 Z0 *
"""
FILES = sorted(Path(os.environ["GAMES"]).glob("*.pgn")) if "GAMES" in os.environ else []


def decode(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("windows-1252")


def tags(game: chess.pgn.Game) -> dict[str, str]:
    """Without the values that python-chess makes up, and with the backslashes that it leaves escaped."""
    made_up = chess.pgn.Headers()
    return {name: value.replace("\\\\", "\\") for name, value in game.headers.items() if value != made_up.get(name)}


def games(text: str) -> Iterator[chess.pgn.Game]:
    file = io.StringIO(text, newline=None)
    while game := chess.pgn.read_game(file):
        # python-chess makes a game of a result that follows a blank line.
        if game.variations or "Event" in tags(game):
            yield game


def annotate(data: bytes) -> str:
    command = [os.environ["PLYWIRE"], "annotate", "-", "--out", "-", "--nodes", "50", "--set", "host.hash_mb=1"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def assert_kept(before: chess.pgn.Game, after: chess.pgn.Game) -> None:
    assert tags(before).items() <= tags(after).items()
    assert len(before.errors) == len(after.errors)
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(before, after)]
    while pairs:
        old, new = pairs.pop()
        assert old.move == new.move and old.nags <= new.nags
        assert new.comment.startswith(old.comment) and old.starting_comment == new.starting_comment
        assert len(new.variations) - len(old.variations) in (0, 1)
        pairs.extend(zip(old.variations, new.variations, strict=False))


@pytest.mark.parametrize("path", [None, *FILES], ids=str)
def test_nothing_is_lost_and_nothing_piles_up(path: Path | None) -> None:
    data = path.read_bytes() if path else EXPORTS.encode()
    original = "".join(map(decode, data.splitlines(keepends=True)))
    if not any(games(original)):
        pytest.skip("python-chess reads no game here")
    once = annotate(data)
    for before, after in zip(games(original), games(once), strict=True):
        assert_kept(before, after)
    assert annotate(once.encode()) == once
