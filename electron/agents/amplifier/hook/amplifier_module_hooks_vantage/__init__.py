"""Vantage's hook module for Amplifier. `vantage gate uninstall` removes it.

Each job is a file with an async `mount(session)`. A job that is missing or fails is left out, and Amplifier goes on.
"""

from __future__ import annotations

import importlib
import logging
from typing import Any

from .session import Coordinator, Session

__amplifier_module_type__ = "hook"

SESSION = "vantage.session"

logger = logging.getLogger(__name__)


async def mount(coordinator: Coordinator, config: dict[str, Any] | None = None) -> None:
    """Amplifier calls this once to validate the module, and then for the session and for each child."""
    settings = config or {}
    session = Session(coordinator, str(settings.get("launcher", "")))
    coordinator.register_capability(SESSION, session)
    for job in settings.get("jobs", []):
        try:
            await importlib.import_module(f"{__name__}.{job}").mount(session)
        except Exception:
            logger.debug("Vantage left out its %s job", job, exc_info=True)


async def on_session_ready(coordinator: Coordinator) -> None:
    for step in coordinator.get_capability(SESSION).ready_steps:
        try:
            step()
        except Exception:
            logger.debug("Vantage left out %s", step.__qualname__, exc_info=True)
