"""The stop gate: sends the agent back when its last reply says "done" without proof."""

from __future__ import annotations

from pathlib import Path

from .session import Event, Session

# `vantage gate status` reports each loop that is named here.
UNSTEERED = Path(__file__).parent.parent / "unsteered"
# It also reports a foreman whose latest worker is not named here.
GATED_WORKERS = UNSTEERED.with_name("gated-workers")


class StopGate:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.blocks: list[Event] = []
        self.has_blocked = False

    async def turn_began(self, _data: Event) -> None:
        self.has_blocked = False
        coordinator = self.session.coordinator
        loop = coordinator.config["session"]["orchestrator"]
        note = UNSTEERED / Path(loop if isinstance(loop, str) else loop["module"]).name
        if coordinator.get_capability("session.steer"):
            note.unlink(missing_ok=True)
            if "_worker-" in coordinator.session_id:
                GATED_WORKERS.mkdir(exist_ok=True)
                (GATED_WORKERS / coordinator.session_id).touch()
        else:
            UNSTEERED.mkdir(exist_ok=True)
            note.write_text(str(self.session.folder), encoding="utf-8")

    async def block_ended(self, data: Event) -> None:
        """A reply's last block is the latest event at which steering still continues the turn."""
        index = data["block_index"]
        self.blocks = [*self.blocks[:index], data["block"]]
        if index + 1 < data["total_blocks"] or any(it.get("type") in ("tool_call", "tool_use") for it in self.blocks):
            return
        steer = self.session.coordinator.get_capability("session.steer")
        if steer is None:
            return
        reply = "\n\n".join(it["text"] for it in self.blocks if it.get("type") == "text")
        answer = await self.session.ask("stop", {"last_assistant_message": reply, "stop_hook_active": self.has_blocked})
        if answer.get("decision") == "block":
            self.has_blocked = True
            steer(answer["reason"])


async def mount(session: Session) -> None:
    gate = StopGate(session)
    session.on("prompt:submit", gate.turn_began)
    session.on("content_block:end", gate.block_ended)
