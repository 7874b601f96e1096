"""Approvals and messages, with a real terminal and the real prompt_toolkit. Amplifier's CLI is not on PyPI."""

import asyncio
import json
import os
import sys
import tty

import pytest
from amplifier_core import ApprovalRequest, ApprovalResponse
from prompt_toolkit import PromptSession
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

COMMAND = "touch a[bold] 415-555-2671\necho  é"


class Dialog:
    """As the CLI's provider: it prints a panel, and then asks in a thread that nothing can cancel."""

    def __init__(self, shown):
        self.shown = shown

    async def request_approval(self, request):
        self.shown.append(request.details["command"])
        return ApprovalResponse(approved=await self._get_user_input())

    async def _get_user_input(self):
        return await asyncio.to_thread(lambda: sys.stdin.readline() == "y\n")


class Arbiter:
    approval_active = False

    def begin_approval(self):
        self.approval_active = True

    def end_approval(self):
        self.approval_active = False


async def until(find):
    async with asyncio.timeout(10):
        while not (found := find()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return found


class Chat:
    def __init__(self, bench, keyboard, capsys):
        self.bench, self.keyboard, self.capsys = bench, keyboard, capsys
        self.mailbox = bench.home / f".amplifier/vantage-requests/root.{os.getpid()}"
        self.arbiter, self.shown, self.providers = Arbiter(), [], {}

    async def start(self, name="root", parent=None):
        """In the CLI's order: the modules are mounted and made ready, and then it registers its provider."""
        coordinator = await self.bench.start(name, parent)
        coordinator.register_capability("approval.register_provider", lambda it: self.providers.update({name: it}))
        await sys.modules["amplifier_module_hooks_vantage"].on_session_ready(coordinator)
        if parent is None:
            coordinator.register_capability("cli.stdin_arbiter", self.arbiter)
        coordinator.get_capability("approval.register_provider")(Dialog(self.shown))
        return coordinator

    def ask(self, command, name="root"):
        request = ApprovalRequest(tool_name="bash", action="Execute", details={"command": command}, risk_level="high")
        return asyncio.create_task(self.providers[name].request_approval(request))

    async def question(self):
        await until(lambda: "[y/n]" in self.capsys.readouterr().out)

    def requests(self):
        return [json.loads(file.read_text()) for file in sorted(self.mailbox.glob("*.request"))]

    def answer(self, request, allow, reason=""):
        (self.mailbox / f"{request['id']}.answer").write_text(json.dumps({"allow": allow, "reason": reason}))

    def type(self, text):
        os.write(self.keyboard, text.encode())

    async def send(self, text):
        (self.mailbox / "1.message").write_text(text)
        outcome = self.mailbox / "1.outcome"
        await until(outcome.exists)
        said = outcome.read_text().strip()
        outcome.unlink()
        return said


@pytest.fixture
def chat(bench, monkeypatch, capsys):
    bench.install("--answers")
    keyboard, terminal = os.openpty()
    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield Chat(bench, keyboard, capsys)
        os.close(keyboard)


def run(steps):
    asyncio.run(asyncio.wait_for(steps(), 30))


def test_an_answer_from_outside_leaves_the_next_typed_line_alone(chat):
    async def steps():
        await chat.start()
        asked = chat.ask(COMMAND)
        await chat.question()
        (request,) = chat.requests()
        assert (request["input"], request["folder"]) == ({"command": COMMAND}, str(chat.bench.project))
        assert chat.mailbox.stat().st_mode & 0o077 == 0
        chat.type("half")
        await asyncio.sleep(0.1)
        chat.answer(request, True)
        assert (await asked).approved
        await until(lambda: not chat.arbiter.approval_active)
        chat.type("next prompt\n")
        await asyncio.sleep(0.3)
        assert (sys.stdin.readline(), list(chat.mailbox.iterdir())) == ("next prompt\n", [])

    run(steps)


def test_the_terminal_answers_a_child_too(chat):
    async def steps():
        await chat.start()
        await chat.start("child", "root")
        for typed, approved in [("y\n", True), ("n\n", False), ("\n", False), ("what\nY\n", True)]:
            asked = chat.ask("ls", "child")
            await chat.question()
            assert (len(chat.requests()), chat.arbiter.approval_active) == (1, True)
            chat.type(typed)
            assert ((await asked).approved, chat.requests()) == (approved, [])

    run(steps)


def test_each_answer_reaches_only_its_own_request(chat):
    async def steps():
        await chat.start()
        first, second, third = chat.ask("one"), chat.ask("two"), chat.ask("three")
        await chat.question()
        assert chat.shown == ["one"]
        chat.answer(chat.requests()[1], False, "Not today")
        assert await second == ApprovalResponse(approved=False, reason="User denied: Not today")
        assert chat.capsys.readouterr().out == ""
        chat.type("y\ny\n")
        assert (await first).approved
        await chat.question()
        await asyncio.sleep(0.3)
        assert (chat.shown, third.done()) == (["one", "three"], False)

    run(steps)


def test_keys_for_a_prompt_are_no_answer(chat):
    async def steps():
        await chat.start()
        tty.setraw(sys.stdin)
        asked = chat.ask("ls")
        chat.type("y\n")
        await asyncio.sleep(0.4)
        assert (asked.done(), sys.stdin.readline()) == (False, "y\n")

    run(steps)


def test_a_second_ctrl_c_closes_the_request(chat):
    async def steps():
        coordinator = await chat.start()
        asked = chat.ask("ls")
        await chat.question()
        coordinator.cancellation.request_immediate()
        assert ((await asked).approved, chat.requests()) == (False, [])

    run(steps)


def test_a_message_goes_only_to_an_empty_prompt_with_no_dialog(chat):
    async def steps():
        await chat.start()
        assert await chat.send("Hello") == "busy"
        with create_pipe_input() as keys:
            steering = PromptSession(input=keys, output=DummyOutput())
            steered = asyncio.create_task(steering.prompt_async())
            assert await chat.send("Hello") == "busy"
            keys.send_text("\r")
            await steered

            prompt = PromptSession(input=keys, output=DummyOutput(), multiline=True, enable_history_search=True)
            typed = asyncio.create_task(prompt.prompt_async())
            keys.send_text("half")
            assert await chat.send("Hello") == "draft"
            prompt.default_buffer.reset()

            asked = chat.ask("ls")
            assert (await chat.send("no\ny\nno"), asked.done()) == ("dialog", False)
            chat.answer(chat.requests()[0], False)
            await asked

            assert await chat.send("/clear it\ny\né") == "sent"
            assert await typed == " /clear it\ny\né"

    run(steps)


def test_a_run_with_no_terminal_is_left_alone(chat, monkeypatch):
    with open(os.devnull) as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        run(chat.start)
    assert (type(chat.providers["root"]), chat.mailbox.exists()) == (Dialog, False)


def test_the_mailbox_of_a_killed_process_is_removed(chat):
    left = chat.mailbox.with_name("earlier.99999999")
    left.mkdir(parents=True)
    run(chat.start)
    assert list(chat.mailbox.parent.iterdir()) == [chat.mailbox]
