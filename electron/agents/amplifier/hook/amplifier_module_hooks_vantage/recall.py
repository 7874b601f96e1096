"""Gives the agent back the user's latest prompts in each request that was trimmed.

Amplifier keeps its whole history and trims a copy for each request, so the text goes in that copy and is never saved.
"""

from __future__ import annotations

from typing import Any

from .session import Event, Session


class Recall:
    def __init__(self, session: Session, context: Any) -> None:
        self.session = session
        self.untouched = context.get_messages_for_request
        self.was_trimmed = False
        # Once it trims it does so for every request, and the text is asked for only after something new was said.
        self.text: str | None = None

    async def trimmed(self, _data: Event) -> None:
        self.was_trimmed = True

    async def prompted(self, _data: Event) -> None:
        self.text = None

    async def messages(self, *args: Any, **options: Any) -> list[Event]:
        self.was_trimmed = False
        messages: list[Event] = await self.untouched(*args, **options)
        if not self.was_trimmed:
            return messages
        if self.text is None:
            self.text = await self.session.briefing("recall")
        if not self.text:
            return messages
        # Before the conversation it parts no call from its result, and is not taken for the latest request.
        start = next((index for index, it in enumerate(messages) if it.get("role") != "system"), len(messages))
        return [*messages[:start], {"role": "user", "content": self.text}, *messages[start:]]


async def mount(session: Session) -> None:
    context = session.coordinator.get("context")
    # A child's prompts are its parent's words.
    if context is None or session.coordinator.parent_id:
        return
    recall = Recall(session, context)
    session.on("context:compaction", recall.trimmed)
    session.on("prompt:submit", recall.prompted)
    session.on("orchestrator:steering_injected", recall.prompted)
    context.get_messages_for_request = recall.messages
