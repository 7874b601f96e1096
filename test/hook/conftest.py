"""The hook as `vantage gate install` writes it, in a session of the real amplifier-core.

Only the kernel is on PyPI. The loop, context, logger and tools in `modules.py` do what Amplifier's own were seen to do.
"""

import asyncio
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import modules
import pytest
import yaml
from amplifier_core import AmplifierSession, ModuleLoader

CLI = Path(__file__).parents[2] / "out/cli/vantage.mjs"


class Source:
    def __init__(self, folder):
        self.folder = folder

    def resolve(self):
        return self.folder


class Bench:
    def __init__(self, home):
        self.home = home
        self.project = home / "shop"
        self.own = home / ".amplifier/vantage"
        self.launcher = home / "data/gate/vantage"
        self.replies = []
        self.requests = []
        self.steers = True
        self.trims = False
        self.project.mkdir()

    def vantage(self, *args):
        return subprocess.run(["node", CLI, *args], cwd=self.project, check=True, capture_output=True, text=True).stdout

    def install(self, *flags):
        self.vantage("gate", "install", "--yes", "--agent", "amplifier", "--no-repository", *flags)

    def replace_command(self, script):
        self.launcher.write_text(f"#!/bin/sh\n{script}\n")

    async def start(self, session_id, parent_id=None):
        """Follows the settings to the bundle, and the bundle to the module, which the kernel validates and loads."""
        (address,) = yaml.safe_load((self.home / ".amplifier/settings.yaml").read_text())["bundle"]["app"]
        bundle = Path(address.removeprefix("file://"))
        hooks = yaml.safe_load(bundle.read_text())["hooks"]
        plan = {"session": {"orchestrator": "loop-lab", "context": "context-lab"}, "hooks": hooks}
        session = AmplifierSession(plan, session_id=session_id, parent_id=parent_id)
        coordinator = session.coordinator
        coordinator.register_capability("session.working_dir", str(self.project))
        await modules.mount(coordinator, self)
        resolver = ModuleType("resolver")
        resolver.resolve = lambda _module, source_hint, **_: Source((bundle.parent / source_hint).resolve())
        await coordinator.mount("module-source-resolver", resolver)
        for hook in hooks:
            mount = await ModuleLoader(coordinator).load(hook["module"], hook["config"], hook["source"], coordinator)
            await mount(coordinator)
        return coordinator

    def run(self, *prompts, replies):
        """Gives the messages of each request to the model, those of children included."""
        self.replies, self.requests = list(replies), []

        async def turns():
            coordinator = await self.start("5b0c8f0e-6f0a-4c59-9d53-0d1c5a3e7b11")
            for prompt in prompts:
                await coordinator.get("orchestrator").execute(prompt)

        asyncio.run(turns())
        return self.requests


@pytest.fixture
def bench(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "dev's home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("VANTAGE_HOME", str(home / "data"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    made = Bench(home)
    made.install()
    yield made
    for name in [name for name in sys.modules if name.startswith("amplifier_module_hooks_vantage")]:
        del sys.modules[name]
