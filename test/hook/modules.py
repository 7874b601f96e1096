"""Stand-ins for the modules that Amplifier fetches from GitHub, with the same events in the same order."""

import json
import uuid
from datetime import UTC, datetime

from amplifier_core import HookResult, ToolResult
from amplifier_core.events import ALL_EVENTS


class Context:
    def __init__(self, hooks, bench):
        self.hooks, self.bench, self.messages = hooks, bench, []

    async def add_message(self, message):
        self.messages.append(message)

    async def get_messages(self):
        return self.messages

    async def get_messages_for_request(self, provider=None):
        system = {"role": "system", "content": "You write code."}
        if not self.bench.trims or len(self.messages) < 3:
            return [system, *self.messages]
        await self.hooks.emit("context:compaction", {})
        return [system, self.messages[-1]]


class Loop:
    def __init__(self, coordinator, bench):
        self.coordinator, self.bench, self.steers = coordinator, bench, []

    async def execute(self, prompt):
        """Each reply is a text, or a list of content blocks."""
        emit, context = self.coordinator.hooks.emit, self.coordinator.get("context")
        result = await emit("prompt:submit", {"prompt": prompt})
        await self.coordinator.process_hook_result(result, "prompt:submit", "orchestrator")
        context.messages.append({"role": "user", "content": prompt})
        while True:
            self.bench.requests.append(await context.get_messages_for_request(provider=None))
            reply = self.bench.replies.pop(0)
            blocks = [{"type": "text", "text": reply}] if isinstance(reply, str) else reply
            for index, block in enumerate(blocks):
                await emit("content_block:end", {"block_index": index, "total_blocks": len(blocks), "block": block})
            context.messages.append({"role": "assistant", "content": blocks})
            calls = [block for block in blocks if block["type"] == "tool_call"]
            for call in calls:
                context.messages.append({"role": "tool", "content": await self.call(call)})
            if not calls and not self.steers:
                await emit("orchestrator:complete", {"status": "success"})
                return reply
            while self.steers:
                context.messages.append({"role": "user", "content": self.steers.pop(0)})
                await emit("orchestrator:steering_injected", {"content": context.messages[-1]["content"]})

    async def call(self, block):
        call = {"tool_name": block["name"], "tool_call_id": str(uuid.uuid4()), "tool_input": block["arguments"]}
        await self.coordinator.hooks.emit("tool:pre", call)
        result = await self.coordinator.get("tools")[block["name"]].execute(block["arguments"])
        await self.coordinator.hooks.emit("tool:post", {**call, "result": result.model_dump()})
        return result.get_serialized_output()


class Tool:
    def __init__(self, name, output):
        self.name, self.output = name, output

    async def execute(self, arguments):
        return ToolResult(success=True, output=await self.output(arguments))


async def mount(coordinator, bench):
    session_id = coordinator.session_id
    log = bench.home / ".amplifier/projects" / str(bench.project).replace("/", "-") / "sessions" / session_id
    log.mkdir(parents=True, exist_ok=True)

    async def write(event, data):
        row = {"ts": datetime.now(UTC).isoformat(), "schema": {"name": "amplifier.log"}, "event": event}
        with (log / "events.jsonl").open("a") as file:
            print(json.dumps({**row, "session_id": session_id, "data": data}), file=file)
        return HookResult()

    async def write_file(arguments):
        return {"file_path": arguments["file_path"]}

    async def bash(_arguments):
        return {"stdout": "1 passed\n", "stderr": "", "returncode": 0}

    async def delegate(arguments):
        child = await bench.start(f"0000000000000000-{uuid.uuid4().hex[:16]}_builder", session_id)
        await child.hooks.emit("session:fork", {"parent": session_id})
        response = await child.get("orchestrator").execute(arguments["instruction"])
        return {"response": response, "session_id": child.session_id}

    for event in {*ALL_EVENTS, "orchestrator:steering_injected"}:
        coordinator.hooks.register(event, write, priority=100, name=f"log {event}")
    for output in (write_file, bash, delegate):
        await coordinator.mount("tools", Tool(output.__name__, output), name=output.__name__)
    loop = Loop(coordinator, bench)
    await coordinator.mount("orchestrator", loop)
    await coordinator.mount("context", Context(coordinator.hooks, bench))
    if bench.steers:
        coordinator.register_capability("session.steer", loop.steers.append)
