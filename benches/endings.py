#!/usr/bin/env python3
"""Measures an engine's endings against Syzygy tables. Needs `pip install chess`.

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
MATE = 32_000
FIFTY_MOVES = 100
# `rules` takes so many times the count of these, whose wins are the longest that end in a capture.
WEIGHTS = {"KQvKR": 6, "KRvKN": 6}
# The plies for which `rules` follows every way round the positions that have stood twice.
LOOKAHEAD = 4


class Engine:
    """A UCI engine with some options, each given as NAME=VALUE."""

    def __init__(self, program: str, options: list[str], limit: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.limit = limit
        for option in options:
            self.send("setoption name " + option.replace("=", " value ", 1))

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def search(self, board: chess.Board, is_new_game: bool = True) -> tuple[list[chess.Move], int]:
        """The best line, and its score in centipawns or as MATE with a sign."""
        if is_new_game:
            self.send("ucinewgame")
        self.send(f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}")
        self.send(f"go {self.limit}")
        line, score = [], 0
        for words in map(str.split, self.process.stdout or []):
            if "score" in words:
                kind, number = words[words.index("score") + 1 :][:2]
                score = int(number) if kind == "cp" else MATE if int(number) > 0 else -MATE
                line = words[words.index("pv") + 1 :]
            elif words[:1] == ["bestmove"]:
                return list(map(chess.Move.from_uci, line if line[:1] == words[1:2] else words[1:2])), score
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
            (move, *_), score = engine.search(board)
            board.push(move)
            is_right = abs(score) < PAWN if result == DRAW else tables.probe_wdl(board) == -WIN
            seen[result] += 1
            right[result] += is_right
            if not is_right:
                print(f"{fen} is {'won' if result == WIN else 'drawn'}: {move} scored {score}")
    print(f"{right[DRAW]} of {seen[DRAW]} draws within a pawn, {right[WIN]} of {seen[WIN]} wins kept")


def plies_to_zeroing(board: chess.Board, tables: chess.syzygy.Tablebase) -> tuple[int, int]:
    """The least and the most plies to the capture, pawn move or mate. A table may have rounded them down."""
    plies, winner = abs(tables.probe_dtz(board)), board.turn == (tables.probe_wdl(board) > 0)
    if chess.popcount(board.occupied_co[winner]) == 2 and not board.pawns:
        # Only the winner can end the count, so the plies are odd on its move.
        plies += plies % 2 != (board.turn == winner)
        return plies, plies
    return plies, plies + 1


def wins(board: chess.Board, winner: chess.Color, tables: chess.syzygy.Tablebase, depth: int) -> bool | None:
    """Whether a side wins under all the rules, or None if that hangs on a rounded distance."""
    if board.is_checkmate():
        return board.turn != winner
    if board.is_repetition() or tables.probe_wdl(board) != (WIN if board.turn == winner else -WIN):
        return False
    if board.halfmove_clock == 0:
        return True
    least, most = (board.halfmove_clock + plies for plies in plies_to_zeroing(board, tables))
    if least > FIFTY_MOVES or depth == 0:
        return False if least > FIFTY_MOVES else most <= FIFTY_MOVES or None
    decisive, results = board.turn == winner, set()
    for move in board.legal_moves:
        board.push(move)
        results.add(wins(board, winner, tables, depth - 1))
        board.pop()
        if decisive in results:
            return decisive
    return None if None in results else not decisive


def shuffle(board: chess.Board, tables: chess.syzygy.Tablebase, dice: random.Random) -> chess.Board | None:
    """A game that goes to and fro between a position and the best moves from it, until a draw is near."""

    def quiet_moves() -> Iterator[tuple[int, int, str]]:
        for move in [move for move in board.legal_moves if not board.is_zeroing(move)]:
            board.push(move)
            yield tables.probe_wdl(board), -tables.probe_dtz(board), move.uci()
            board.pop()

    there = []
    for _ in range(2):
        if not (ranked := sorted(quiet_moves())):
            return None
        there.append(board.push_uci(ranked[0][2]))
    back = [chess.Move(move.to_square, move.from_square) for move in there]
    for move in (back + there + back)[: dice.randint(3, 6)]:
        if not board.is_legal(move) or board.is_capture(move):
            return None
        board.push(move)
    return None if board.is_repetition() else board


def near_draws(ending: str, tables: chess.syzygy.Tablebase, seed: int) -> Iterator[chess.Board]:
    """Games in which the counter is within four plies of spoiling a win, the moves repeat, or both."""
    dice = random.Random(f"rules {ending} {seed}")
    for start in positions(ending, seed):
        kind = dice.choice(["counter", "history", "both"])
        if start.is_insufficient_material():
            return
        if tables.probe_wdl(start) == DRAW and dice.random() < 0.8:
            continue
        board = start if kind == "counter" else shuffle(start, tables, dice)
        if board is None:
            continue
        game = board.root()
        if kind != "history":
            counter = FIFTY_MOVES - abs(tables.probe_dtz(board)) + dice.randint(-4, 4)
            game.halfmove_clock = min(counter, FIFTY_MOVES - 1) - len(board.move_stack)
        for move in board.move_stack:
            game.push(move)
        yield game.mirror() if not game.move_stack and dice.random() < 0.5 else game


def fault(board: chess.Board, result: int, engine: Engine, tables: chess.syzygy.Tablebase) -> str | None:
    """What is wrong with the engine's answer, if anything."""
    (line, score), after = engine.search(board), board.copy()
    after.push(line[0])
    if result == WIN and wins(after, board.turn, tables, LOOKAHEAD - 1) is False:
        return f"{line[0]} throws the win away"
    if result == DRAW and wins(after, after.turn, tables, LOOKAHEAD - 1):
        return f"{line[0]} loses a draw"
    if result == DRAW and abs(score) >= PAWN:
        return f"the draw scores {score}"
    for move in line[1:] if abs(score) == MATE else []:
        if after.is_repetition() or after.is_fifty_moves():
            return "the mate passes through a draw"
        after.push(move)
    return "the line does not mate" if abs(score) == MATE and not after.is_checkmate() else None


def rules(engine: Engine, tables: chess.syzygy.Tablebase, args: argparse.Namespace) -> None:
    """Counts the right answers near a draw by repetition or by fifty moves, without the tables and with them."""
    with_tables = Engine(args.program, [*args.option, f"SyzygyPath={args.syzygy}"], args.go)
    engines = {"without tables": engine, "with tables": with_tables}
    seen: Counter[int] = Counter()
    right: Counter[tuple[str, int]] = Counter()
    for ending in args.endings or sorted(path.stem for path in args.syzygy.glob("*.rtbw")):
        for board in islice(near_draws(ending, tables, args.seed), args.count * WEIGHTS.get(ending, 1)):
            won, lost = (wins(board, side, tables, LOOKAHEAD) for side in (board.turn, not board.turn))
            if won is None or lost is None:
                continue
            result = WIN * (won - lost)
            seen[result] += 1
            for name, player in engines.items():
                if wrong := fault(board, result, player, tables):
                    print(f"{board.root().fen()} moves {' '.join(map(str, board.move_stack))}, {name}: {wrong}")
                right[name, result] += not wrong
    for name in engines:
        counts = [f"{right[name, result]} of {seen[result]}" for result in (WIN, DRAW, -WIN)]
        print("{}: {} wins, {} draws and {} losses are right".format(name, *counts))
    if right.total() < len(engines) * seen.total():
        raise SystemExit(1)


def play(engine: Engine, tables: chess.syzygy.Tablebase, args: argparse.Namespace) -> None:
    """Counts the won positions that White mates in, against the tables' longest defence."""
    defender = Engine(args.program, [f"SyzygyPath={args.syzygy}", "Hash=1"], "depth 1")
    for ending in args.endings:
        won = (board for board in positions(ending, args.seed) if board.turn and tables.probe_wdl(board) == WIN)
        lengths = []
        for board in islice(won, args.count):
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                board.push((engine if board.turn else defender).search(board, not board.move_stack)[0][0])
            if board.is_checkmate() and not board.turn:
                lengths.append(board.fullmove_number)
            else:
                print(f"{board.root().fen()} ended in {board.fen()}")
        print(f"{ending}: {len(lengths)} of {args.count} mated, in at most {max(lengths, default=0)} moves")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=["judge", "rules", "play"])
    parser.add_argument("syzygy", type=Path, help="the folder of the tables")
    parser.add_argument("endings", nargs="*", help="such as KQvKR; `judge` and `rules` default to all in the folder")
    parser.add_argument("--program", default="plywire")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--go", default="nodes 300000", help="the limit of each search")
    parser.add_argument("--count", type=int, default=20, help="positions of each ending")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with chess.syzygy.open_tablebase(str(args.syzygy)) as tables:
        test = {"judge": judge, "rules": rules, "play": play}[args.test]
        test(Engine(args.program, args.option, args.go), tables, args)


if __name__ == "__main__":
    main()
