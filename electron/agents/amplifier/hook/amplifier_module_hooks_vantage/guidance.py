"""Gives a child the guidance that the bundle gives only to the root: a child's system prompt is its agent's alone."""

from __future__ import annotations

from pathlib import Path

from amplifier_core import HookResult

from .session import Event, Session

GUIDANCE = Path(__file__).parent.parent / "guidance.md"


async def mount(session: Session) -> None:
    async def guide(_data: Event) -> HookResult | None:
        text = GUIDANCE.read_text(encoding="utf-8")
        # A resumed child has it already.
        history = await session.coordinator.get("context").get_messages()
        if any(text in str(it.get("content")) for it in history):
            return None
        return HookResult(action="inject_context", context_injection=text)

    if session.coordinator.parent_id:
        session.on("prompt:submit", guide)
