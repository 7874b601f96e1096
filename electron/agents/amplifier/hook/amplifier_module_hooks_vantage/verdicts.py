"""Puts one line in a delegation's result when the child comes back with unproven edits."""

from __future__ import annotations

from typing import Any

from .session import Event, Session


def _wrap(tool: Any, session: Session) -> None:
    """A change to the result on `tool:post` is lost when another hook injects context there."""
    execute = tool.execute

    async def with_verdict(arguments: Event) -> Any:
        result = await execute(arguments)
        output = getattr(result, "output", None)
        if isinstance(output, dict) and isinstance(child := output.get("session_id"), str):
            line = await session.briefing("verdict", child)
            if line:
                result.output = {"vantage": line, **output}
        return result

    tool.execute = with_verdict


async def mount(session: Session) -> None:
    """Amplifier mounts tools before hooks."""
    for name, tool in session.coordinator.get("tools").items():
        if name in ("delegate", "task"):
            _wrap(tool, session)
