#!/usr/bin/env python3
"""Compares the marks of `plywire annotate` with Stockfish's. Needs `pip install chess`.

docs/annotate.md has the command, the definitions and the results.
"""

import argparse
import json
import math
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import chess.pgn

MARKS = ["none", "?!", "?", "??"]
NAGS = {chess.pgn.NAG_DUBIOUS_MOVE: 1, chess.pgn.NAG_MISTAKE: 2, chess.pgn.NAG_BLUNDER: 3}
MISTAKE, BLUNDER = 2, 3
POINTS_PER_MARK = 5
# A mate, and any larger score, counts as so many centipawns.
CEILING = 1000

# White's score and the best move, for each position of a game.
Scores = list[tuple[int, str]]


def read_games(paths: list[Path]) -> Iterator[chess.pgn.Game]:
    """The games that have moves and no fault."""
    for path in paths:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            while game := chess.pgn.read_game(file):
                if game.variations and not game.errors:
                    yield game


def score_game(engine: chess.engine.SimpleEngine, game: chess.pgn.Game, depth: int) -> Scores:
    """Searches from the last position to the first, with one transposition table."""
    scores: Scores = []
    for node in reversed([game, *game.mainline()]):
        board = node.board()
        if board.is_checkmate():
            scores.append((-CEILING if board.turn else CEILING, ""))
        elif node.is_end() and (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
            scores.append((0, ""))
        else:
            found = engine.play(board, chess.engine.Limit(depth=depth), game=game, info=chess.engine.INFO_SCORE)
            scores.append((found.info["score"].white().score(mate_score=100 * CEILING), str(found.move)))
    return scores[::-1]


def reference_scores(games: list[chess.pgn.Game], program: str, depth: int, cache: Path) -> Iterator[Scores]:
    known: dict[str, Scores] = json.loads(cache.read_text()) if cache.exists() else {}
    with chess.engine.SimpleEngine.popen_uci(program, timeout=None) as engine:
        for game in games:
            key = " ".join(map(str, [engine.id["name"], depth, game.board().fen(), *game.mainline_moves()]))
            if key not in known:
                known[key] = score_game(engine, game, depth)
                cache.write_text(json.dumps(known))
            yield known[key]


def chances(centipawns: int) -> float:
    """Winning chances in percent, by Lichess's curve."""
    return 100 / (1 + math.exp(-0.00368208 * max(-CEILING, min(CEILING, centipawns))))


def reference_marks(game: chess.pgn.Game, scores: Scores) -> Iterator[int]:
    for node, (before, best), (after, _) in zip(game.mainline(), scores, scores[1:], strict=False):
        loss = (chances(before) - chances(after)) * (-1 if node.turn() else 1)
        yield 0 if node.move.uci() == best else max(0, min(BLUNDER, int(loss / POINTS_PER_MARK)))


def annotate(games: list[chess.pgn.Game], program: str, flags: list[str], out: Path) -> list[int]:
    """The mark of every move. Plywire gets the bare moves, so that no mark is another program's."""
    bare = "\n\n".join(game.accept(chess.pgn.StringExporter(comments=False, variations=False)) for game in games)
    command = [program, "annotate", "-", "--out", str(out), *flags]
    subprocess.run(command, input=bare, encoding="utf-8", stdout=subprocess.DEVNULL, check=True)
    moves = (node for game in read_games([out]) for node in game.mainline())
    return [max((NAGS[nag] for nag in node.nags), default=0) for node in moves]


def report(pairs: Counter[tuple[int, int]]) -> None:
    print(f"{pairs.total()} moves; a row is Stockfish's mark, and a column Plywire's")
    print("     " + "".join(f"{mark:>6}" for mark in MARKS))
    for row, mark in enumerate(MARKS):
        print(f"{mark:<5}" + "".join(f"{pairs[row, column]:>6}" for column in range(len(MARKS))))
    for whose, counts in [
        ("Stockfish's blunders that Plywire", [pairs[BLUNDER, mark] for mark in range(len(MARKS))]),
        ("Plywire's blunders that Stockfish", [pairs[mark, BLUNDER] for mark in range(len(MARKS))]),
    ]:
        found, total = sum(counts[MISTAKE:]), sum(counts)
        print(f"{whose} calls a mistake or a blunder: {found} of {total}, {found / max(total, 1):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `plywire annotate`.")
    parser.add_argument("files", nargs="+", type=Path, help="PGN files, of which the first games are taken")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for Stockfish's scores and the games")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--stockfish-depth", type=int, default=16)
    parser.add_argument("--plywire", help="the program; without it, only the cache is filled")
    args, flags = parser.parse_known_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    games = list(islice(read_games(args.files), args.games))
    scores = list(reference_scores(games, args.stockfish, args.stockfish_depth, args.cache / "stockfish.json"))
    if args.plywire:
        reference = [mark for game, found in zip(games, scores, strict=True) for mark in reference_marks(game, found)]
        own = annotate(games, args.plywire, flags, args.cache / "annotated.pgn")
        report(Counter(zip(reference, own, strict=True)))


if __name__ == "__main__":
    main()
