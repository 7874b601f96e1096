"""Amplifier's terminal, used so that nothing is left reading from it."""

from __future__ import annotations

import asyncio
import os
import sys
import termios

QUESTION = "\nApprove this action? [y/n] (n): "
POLL_SECONDS = 0.05


def _open_terminal() -> int:
    """A descriptor of its own, so that stdin stays blocking."""
    return os.open(os.ttyname(sys.stdin.fileno()), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)


def has_terminal() -> bool:
    try:
        os.close(_open_terminal())
    except OSError:
        return False
    return True


async def read_yes_or_no() -> bool:
    """Amplifier's own question and rules, in a form that can be cancelled."""
    terminal = _open_terminal()
    try:
        while _prompt_holds(terminal):  # noqa: ASYNC110 (a terminal's mode has no event)
            await asyncio.sleep(POLL_SECONDS)
        # What was typed before the question is no answer to it.
        termios.tcflush(terminal, termios.TCIFLUSH)
        print(QUESTION, end="", flush=True)
        while (answer := (await _read_line(terminal)).strip().lower()) not in ("y", "n", ""):
            print(f"Please enter Y or N\n{QUESTION}", end="", flush=True)
        return answer == "y"
    finally:
        # Nor may half an answer, or the rest of a paste, reach the next reader.
        if not _prompt_holds(terminal):
            termios.tcflush(terminal, termios.TCIFLUSH)
        os.close(terminal)


def _prompt_holds(terminal: int) -> bool:
    """A prompt keeps the terminal in raw mode until it lets go."""
    return not termios.tcgetattr(terminal)[3] & termios.ICANON


async def _read_line(terminal: int) -> str:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            if not _prompt_holds(terminal):
                return os.read(terminal, 4096).decode(errors="replace")
        except BlockingIOError:
            continue


def submit_prompt(text: str) -> str:
    """Hands a message to the chat's own prompt, so it is shown and saved as if typed, and no dialog can read it."""
    prompts = sys.modules.get("prompt_toolkit.application.current")
    app = prompts.get_app_or_none() if prompts else None
    # The prompt that steers a running turn keeps no history.
    if app is None or not app.is_running or app.is_done or not app.current_buffer.enable_history_search():
        return "busy"
    buffer = app.current_buffer
    if buffer.text:
        return "draft"
    # After a space, these are no commands.
    buffer.text = f" {text}" if text.startswith("/") or text.lower() in ("exit", "quit") else text
    buffer.validate_and_handle()
    return "sent"
