#!/usr/bin/env python3
"""Measures an engine that has no endgame tables against Syzygy tables. Needs `pip install chess`.

docs/endings.md has the commands and their results.
"""

import argparse
import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.syzygy

WIN, DRAW = 2, 0
PAWN = 100


class Engine:
    """A UCI engine with some options, each given as NAME=VALUE."""

    def __init__(self, program: str, options: list[str], limit: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.limit = limit
        for option in options:
            self.send("setoption name " + option.replace("=", " value ", 1))

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def search(self, board: chess.Board) -> tuple[chess.Move, int | None]:
        """The best move, and its score in centipawns unless that is a mate."""
        if not board.move_stack:
            self.send("ucinewgame")
        self.send(f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}")
        self.send(f"go {self.limit}")
        score = None
        for words in map(str.split, self.process.stdout or []):
            if "score" in words:
                score = int(words[words.index("cp") + 1]) if "cp" in words else None
            elif words[:1] == ["bestmove"]:
                return board.parse_uci(words[1]), score
        raise SystemExit("the engine has ended")


def positions(ending: str, seed: int) -> Iterator[chess.Board]:
    """Random legal positions of an ending such as KQvKR, in which the game is not over."""
    dice = random.Random(f"{ending} {seed}")
    white, black = ending.split("v")
    pieces = [chess.Piece.from_symbol(symbol) for symbol in white + black.lower()]
    while True:
        board = chess.Board.empty()
        board.set_piece_map(dict(zip(dice.sample(chess.SQUARES, len(pieces)), pieces, strict=True)))
        board.turn = dice.choice(chess.COLORS)
        if board.is_valid() and any(board.legal_moves):
            yield board


def judge(engine: Engine, tables: chess.syzygy.Tablebase, args: argparse.Namespace) -> None:
    """Counts the draws that score within a pawn of 0, and the wins that the chosen move keeps."""
    seen: Counter[int] = Counter()
    right: Counter[int] = Counter()
    for ending in args.endings or sorted(path.stem for path in args.syzygy.glob("*.rtbw")):
        not_lost = (board for board in positions(ending, args.seed) if tables.probe_wdl(board) in (WIN, DRAW))
        for board in islice(not_lost, args.count):
            result, fen = tables.probe_wdl(board), board.fen()
            move, score = engine.search(board)
            board.push(move)
            is_level = score is not None and abs(score) < PAWN
            is_right = is_level if result == DRAW else tables.probe_wdl(board) == -WIN
            seen[result] += 1
            right[result] += is_right
            if not is_right:
                print(f"{fen} is {'won' if result == WIN else 'drawn'}: {move} scored {score}")
    print(f"{right[DRAW]} of {seen[DRAW]} draws within a pawn, {right[WIN]} of {seen[WIN]} wins kept")


def play(engine: Engine, tables: chess.syzygy.Tablebase, args: argparse.Namespace) -> None:
    """Counts the won positions that White mates in, against the tables' longest defence."""
    defender = Engine(args.program, [f"SyzygyPath={args.syzygy}", "Hash=1"], "depth 1")
    for ending in args.endings:
        won = (board for board in positions(ending, args.seed) if board.turn and tables.probe_wdl(board) == WIN)
        lengths = []
        for board in islice(won, args.count):
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                board.push((engine if board.turn else defender).search(board)[0])
            if board.is_checkmate() and not board.turn:
                lengths.append(board.fullmove_number)
            else:
                print(f"{board.root().fen()} ended in {board.fen()}")
        print(f"{ending}: {len(lengths)} of {args.count} mated, in at most {max(lengths, default=0)} moves")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=["judge", "play"])
    parser.add_argument("syzygy", type=Path, help="the folder of the tables")
    parser.add_argument("endings", nargs="*", help="such as KQvKR; `judge` defaults to all in the folder")
    parser.add_argument("--program", default="plywire")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--go", default="nodes 300000", help="the limit of each search")
    parser.add_argument("--count", type=int, default=20, help="positions of each ending")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with chess.syzygy.open_tablebase(str(args.syzygy)) as tables:
        test = judge if args.test == "judge" else play
        test(Engine(args.program, args.option, args.go), tables, args)


if __name__ == "__main__":
    main()
