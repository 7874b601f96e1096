"""What every job needs: one session's hooks and log, and the `vantage` command."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import os
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from amplifier_core import HookResult

# The kernel's coordinator is a Rust class, and each app adds its own capabilities to it.
Coordinator = Any
Event = dict[str, Any]
Handler = Callable[[Event], Awaitable[HookResult | None]]

# Lower priorities run first, and the logger's is 100.
AFTER_THE_LOGGER = 900
# The command gives up after 20 seconds by itself.
PATIENCE_SECONDS = 25.0
USUAL_LOG = "~/.amplifier/projects/{project}/sessions/{session_id}/events.jsonl"

logger = logging.getLogger(__name__)


class Session:
    def __init__(self, coordinator: Coordinator, launcher: str) -> None:
        self.coordinator = coordinator
        self.launcher = launcher
        self.ready_steps: list[Callable[[], None]] = []

    @property
    def folder(self) -> Path:
        return Path(self.coordinator.get_capability("session.working_dir") or Path.cwd()).resolve()

    def on(self, event: str, handler: Handler, priority: int = AFTER_THE_LOGGER) -> None:
        """A handler that fails lets the agent go on."""

        async def guarded(_event: str, data: Event) -> HookResult:
            try:
                return await handler(data) or HookResult()
            except Exception:
                logger.debug("Vantage's hook failed on %s", event, exc_info=True)
                return HookResult()

        self.coordinator.hooks.register(event, guarded, priority=priority, name=f"{handler.__module__}:{event}")

    def when_ready(self, step: Callable[[], None]) -> None:
        """Runs once every module is mounted, and never in the session that only validates this one."""
        self.ready_steps.append(step)

    def log_of(self, session_id: str) -> Path:
        """Where the logging hook writes this session, or a child of it."""
        hooks = self.coordinator.config.get("hooks") or []
        settings = next((it.get("config") for it in hooks if it.get("module") == "hooks-logging"), None) or {}
        slug = str(self.folder).replace("/", "-").replace("\\", "-").replace(":", "")
        template = settings.get("session_log_template", USUAL_LOG)
        log = Path(template.format(project=slug, session_id=session_id)).expanduser().absolute()
        twin = log.parent / "context-intelligence" / log.name
        return twin if twin.exists() and not log.exists() else log

    async def ask(self, gate: str, request: Event, child: str | None = None) -> Event:
        """The answer of `vantage gate GATE`. It is empty if the command is gone, fails or hangs."""
        try:
            own = {"transcript_path": str(self.log_of(self.coordinator.session_id)), "cwd": str(self.folder)}
            if child:
                own["agent_transcript_path"] = str(self.log_of(child))
            output = await _run([self.launcher, "gate", gate, "--agent", "amplifier"], json.dumps(own | request))
            return dict(json.loads(output or "{}"))
        except Exception:
            logger.debug("vantage gate %s gave no answer", gate, exc_info=True)
            return {}

    async def briefing(self, gate: str, child: str | None = None) -> str:
        """What `vantage gate GATE` has to tell the model, if anything."""
        match await self.ask(gate, {}, child):
            case {"hookSpecificOutput": {"additionalContext": str(text)}}:
                return text
        return ""


async def _run(command: list[str], text: str) -> bytes:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.DEVNULL, start_new_session=True
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(text.encode()), PATIENCE_SECONDS)
    except BaseException:
        # The launcher is a script, so what hangs may be a child of it.
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
            # A process that is not waited for makes Python print a warning later.
            await asyncio.wait_for(process.wait(), 1)
        raise
    return output
