"""`plywire play` at a pseudo-terminal, with python-chess as the judge of what it saves."""

import os
import pty
import re
import select
import signal
from pathlib import Path

import chess
import chess.pgn

PLYWIRE = os.environ.get("PLYWIRE", "plywire")
PATIENCE = 120
PROMPT = r"Your move \d+(, in check)? > "
CTRL_C, CTRL_D = "\x03", "\x04"


class Terminal:
    """The program at a terminal of its own, so that Ctrl-C and hanging up are the real things."""

    def __init__(self, pgn: Path, flags: str = "", locale: str = "C.UTF-8") -> None:
        self.unread = b""
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": locale}
            try:
                os.execvpe(PLYWIRE, [PLYWIRE, "play", "--pgn", str(pgn), *flags.split()], environment)
            finally:
                os._exit(127)

    def until(self, pattern: str) -> str:
        """What the screen shows, up to the end of the pattern."""
        while not (found := re.search(pattern.encode(), self.unread)):
            assert select.select([self.terminal], [], [], PATIENCE)[0], self.unread
            more = os.read(self.terminal, 4096)
            assert more, self.unread
            self.unread += more
        shown, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return shown.decode()

    def press(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def enter(self, line: str, answer: str = PROMPT) -> str:
        self.press(line + "\r")
        self.until("\n")
        return self.until(answer)

    def status(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])


def read(pgn: Path) -> chess.pgn.Game:
    with pgn.open() as file:
        game = chess.pgn.read_game(file)
        assert game is not None and not game.errors and chess.pgn.read_game(file) is None
    return game


def moves(pgn: Path) -> list[str]:
    return [node.san() for node in read(pgn).mainline()]


def test_a_whole_game_with_an_illegal_move_an_undo_an_interruption_and_a_resumption(tmp_path: Path) -> None:
    pgn = tmp_path / "game.pgn"
    terminal = Terminal(pgn, "--machine chiptest --colour black --depth 3 --tc 90:00+5 --seed 7")
    assert "♚" in terminal.until(PROMPT)
    assert "the black bishop on f8 is blocked by the black pawn on e7" in terminal.enter("bc5")
    terminal.enter("h5")
    assert len(moves(pgn)) == 3
    terminal.enter("undo")
    terminal.enter("G8 F6")
    before = moves(pgn)
    assert len(before) == 3 and before[1] == "Nf6"
    terminal.press(CTRL_C)
    terminal.until("To resume it")
    assert terminal.status() == 0
    assert (moves(pgn), read(pgn).headers["Result"]) == (before, "*")

    terminal = Terminal(pgn)
    assert "You play Black against chiptest" in terminal.until(PROMPT)
    while read(pgn).headers["Result"] == "*":
        board = read(pgn).end().board()
        # A king that walks up the board is soon mated.
        move = min(board.legal_moves, key=lambda move: (move.from_square != board.king(chess.BLACK), move.to_square))
        notations = [board.san(move), move.uci(), board.lan(move)]
        terminal.enter(notations[board.fullmove_number % 3], f"{PROMPT}|is saved in")
    assert terminal.status() == 0

    game = read(pgn)
    assert game.end().board().is_checkmate() and game.headers["Result"] == "1-0"
    assert moves(pgn)[:3] == before
    assert (game.headers["White"], game.headers["TimeControl"]) == ("Plywire (chiptest)", "5400+5")
    for node in game.mainline():
        clock, credit = node.clock(), 5400 + 5 * ((node.ply() + 1) // 2)
        assert clock is not None and credit - 2 * PATIENCE < clock <= credit


def test_ctrl_c_during_a_search_keeps_the_move_and_plays_no_reply(tmp_path: Path) -> None:
    pgn = tmp_path / "game.pgn"
    terminal = Terminal(pgn, "--machine deep-thought --no-book --depth 100 --no-colour", locale="C")
    assert " 1  R  N  B  Q  K  B  N  R " in terminal.until(PROMPT)
    terminal.enter("e4", "Thinking")
    terminal.press(CTRL_C)
    terminal.until("To resume it")
    assert (terminal.status(), moves(pgn)) == (0, ["e4"])

    terminal = Terminal(pgn, "--depth 2")
    assert re.search(r"Host [\d,]+ positions, 2 chips [\d,]+; .* simulated, .* wall", terminal.until(PROMPT))
    terminal.press(CTRL_D)
    terminal.until("To resume it")
    assert (terminal.status(), len(moves(pgn))) == (0, 2)


def test_a_closed_terminal_loses_no_move(tmp_path: Path) -> None:
    pgn = tmp_path / "game.pgn"
    terminal = Terminal(pgn, "--machine chiptest --no-book --depth 100")
    terminal.until(PROMPT)
    terminal.enter("d4", "Thinking")
    os.close(terminal.terminal)
    assert (terminal.status(), moves(pgn)) == (-signal.SIGHUP, ["d4"])

    terminal = Terminal(pgn, "--depth 1")
    terminal.until(PROMPT)
    terminal.enter("resign", "Black wins by resignation")
    assert (terminal.status(), read(pgn).headers["Result"]) == (0, "0-1")
