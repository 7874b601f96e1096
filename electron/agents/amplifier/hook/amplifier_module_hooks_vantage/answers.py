"""Lets Vantage answer approvals and send messages, while the terminal still can. It decides nothing by itself.

A session and its children share a mailbox, `~/.amplifier/vantage-requests/SESSION.PID`. An approval waits there as
`ID.request` until `ID.answer` is put beside it. `NAME.message` is replaced by `NAME.outcome`.
"""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import json
import logging
import os
import shutil
import time
import uuid
from pathlib import Path
from typing import Any

from amplifier_core import ApprovalRequest, ApprovalResponse

from .session import Session
from .terminal import has_terminal, read_yes_or_no, submit_prompt

POLL_SECONDS = 0.25
# Vantage takes a message back after 5 seconds, unless its link was cut.
MESSAGE_SECONDS = 10

logger = logging.getLogger(__name__)


class Mailbox:
    def __init__(self, root: Session) -> None:
        self.root = root
        self.folder = Path.home() / ".amplifier" / "vantage-requests" / f"{root.coordinator.session_id}.{os.getpid()}"
        # Amplifier would open several dialogs at once, and a key would answer any one of them.
        self.terminal = asyncio.Lock()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        self.delivery = asyncio.create_task(self._deliver_messages())

    def put(self, file: Path, text: str) -> None:
        """Vantage never sees half of it."""
        draft = file.with_suffix(".draft")
        draft.write_text(text + "\n", encoding="utf-8")
        draft.replace(file)

    async def _deliver_messages(self) -> None:
        while True:
            await asyncio.sleep(2 * POLL_SECONDS)
            try:
                for message in self.folder.glob("*.message"):
                    self._deliver(message)
            except Exception:
                logger.debug("Vantage's message was not delivered", exc_info=True)

    def _deliver(self, message: Path) -> None:
        taken = message.rename(message.with_suffix(".taken"))
        text, age = taken.read_text(encoding="utf-8"), time.time() - taken.stat().st_mtime
        taken.unlink()
        if age < MESSAGE_SECONDS:
            self.put(message.with_suffix(".outcome"), "dialog" if self.terminal.locked() else submit_prompt(text))


class EitherAnswers:
    """An approval provider that takes the first answer from the terminal's provider or from the mailbox."""

    def __init__(self, session: Session, mailbox: Mailbox, provider: Any) -> None:
        self.session = session
        self.mailbox = mailbox
        self.provider = provider
        # Its own reader is a thread that can't be cancelled, and would swallow the next typed line.
        provider._get_user_input = read_yes_or_no

    async def request_approval(self, request: ApprovalRequest) -> ApprovalResponse:
        file = self.mailbox.folder / f"{time.time_ns()}-{uuid.uuid4().hex}.request"
        # Whatever goes wrong here, the terminal still answers.
        with contextlib.suppress(Exception):
            asked = {"id": file.stem, "tool": request.tool_name, "input": request.details}
            self.mailbox.put(file, json.dumps(asked | {"folder": self._folder(request)}))
        shown = asyncio.Event()
        dialog = asyncio.create_task(self._ask_in_terminal(request, shown))
        try:
            while not dialog.done():
                answer = _answer_in(file.with_suffix(".answer"))
                if answer is not None:
                    # Below the dialog of another request, this would read as its answer.
                    if shown.is_set():
                        print(f"\n{'Allowed' if answer.approved else 'Denied'} from Vantage.", flush=True)
                    return answer
                # A second Ctrl-C returns to the prompt, but does not cancel this task.
                if self.session.coordinator.cancellation.is_immediate:
                    return ApprovalResponse(approved=False, reason="The user cancelled the turn")
                await asyncio.wait([dialog], timeout=POLL_SECONDS)
            return dialog.result()
        finally:
            dialog.cancel()
            for each in (file, file.with_suffix(".answer")):
                with contextlib.suppress(OSError):
                    each.unlink()

    def _folder(self, request: ApprovalRequest) -> str:
        """A bundle can give a tool a folder of its own."""
        tool = self.session.coordinator.get("tools", request.tool_name)
        return str(Path(getattr(tool, "working_dir", None) or self.session.folder).resolve())

    async def _ask_in_terminal(self, request: ApprovalRequest, shown: asyncio.Event) -> ApprovalResponse:
        # A child's provider has no arbiter, so its parent's steering prompt would take the keys.
        arbiter = self.mailbox.root.coordinator.get_capability("cli.stdin_arbiter")
        async with self.mailbox.terminal:
            shown.set()
            with contextlib.ExitStack() as claim:
                if arbiter is not None:
                    arbiter.begin_approval()
                    claim.callback(arbiter.end_approval)
                response: ApprovalResponse = await self.provider.request_approval(request)
                return response


def _answer_in(file: Path) -> ApprovalResponse | None:
    try:
        answer = json.loads(file.read_text(encoding="utf-8"))
        allowed, reason = answer["allow"] is True, answer["reason"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    verdict = "User approved" if allowed else "User denied"
    return ApprovalResponse(approved=allowed, reason=f"{verdict}: {reason}" if reason else verdict)


def _sweep(mailboxes: Path) -> None:
    """A process that is killed leaves its mailbox, and the commands in it."""
    for folder in mailboxes.iterdir():
        try:
            os.kill(int(folder.suffix[1:]), 0)
        except ProcessLookupError:
            shutil.rmtree(folder, ignore_errors=True)
        except (OSError, ValueError):
            continue


_mailboxes: dict[str, Mailbox] = {}


async def mount(session: Session) -> None:
    coordinator = session.coordinator

    def open_mailbox() -> None:
        # With no terminal, Amplifier refuses at once, and must not be made to wait.
        if not has_terminal():
            return
        mailbox = _mailboxes.get(coordinator.parent_id)
        if mailbox is None:
            mailbox = Mailbox(session)
            _sweep(mailbox.folder.parent)
        _mailboxes[coordinator.session_id] = mailbox
        register = coordinator.get_capability("approval.register_provider")

        def register_shared(provider: Any) -> None:
            register(EitherAnswers(session, mailbox, provider) if hasattr(provider, "_get_user_input") else provider)

        if register is not None:
            coordinator.register_capability("approval.register_provider", register_shared)

    session.when_ready(open_mailbox)
