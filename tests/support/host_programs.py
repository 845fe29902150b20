"""The real hosts, each in a scratch home, with telemetry, web tools and update checks off.

They get a bare environment: dummy keys, and no address but the scripted model's.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import httpx2
import tomlkit

from tests.support.needs import missing

OPT_IN = "LITLOOP_TEST_HOSTS"
"""A folder that holds the programs claude, codex and pnpm."""

_NOISY_ROWS = (
    "session-telemetry-otel session-log-deepseek plugin-package-inventory-deepseek session-title-llm "
    "web-search-deepseek web-deepseek-api web-fetch-http tool-web"
)
_PATIENCE = 180


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the host never got there"
        time.sleep(0.05)
    return result


class Program:
    def __init__(self, root, url):
        self.root, self.url = root, url
        passed = ("HOME", "DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "LITLOOP_HOME", "LITLOOP_EMBEDDER")
        folders = [os.environ.get(OPT_IN), os.path.dirname(shutil.which("node") or ""), os.defpath]  # noqa: PTH120
        self.environment = {name: os.environ[name] for name in passed} | {
            "PATH": os.pathsep.join(filter(None, folders)),
            "LITLOOP_OFFLINE": "1",
        }

    def run(self, *command, **variables):
        return subprocess.run(
            command,
            cwd=self.root,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_PATIENCE,
        )


class Dsh(Program):
    def __init__(self, root, url):
        super().__init__(root, url)
        self.program = shutil.which("dsh", path=Path(sys.executable).parent) or missing(
            "dsh (deepseek-harness-sdk)"
        )
        self.environment |= {
            "DEEPSEEK_BASE_URL": url,
            "DEEPSEEK_API_KEY": "dummy",
            "DSH_TELEMETRY_DISABLED": "1",
        }
        self.patch = root.parent / "quiet.yml"
        self.add_rows()

    def add_rows(self, *rows):
        self.patch.write_text(
            json.dumps([*({"id": id, "disabled": True} for id in _NOISY_ROWS.split()), *rows])
        )

    def headless(self, task, **variables):
        return self.run(self.program, "--profile", "headless", "--patch", self.patch, task, **variables)

    @contextmanager
    def web(self):
        log = self.root.parent / "dsh.log"
        command = [self.program, "--profile", "web", "--patch", self.patch, "--no-open", "--port", "0"]
        with log.open("w") as output:
            process = subprocess.Popen(
                command,
                cwd=self.root,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            wait_until(lambda: "http://127.0.0.1" in log.read_text() or process.poll() is not None)
            address = re.search(r"(http://127\.0\.0\.1:\d+)\S*", log.read_text())
            with httpx2.Client(base_url=address[1], trust_env=False, timeout=_PATIENCE) as client:
                client.get(address[0])
                yield DshWeb(client, self.root)
        finally:
            process.terminate()
            process.wait()
            print(log.read_text())


class DshWeb:
    """What the browser would ask."""

    def __init__(self, client, root):
        self._client, self._root = client, root

    def ask(self, method, **arguments):
        request = {
            "type": "client-request",
            "rpcId": str(uuid4()),
            "method": method,
            "payload": {"args": arguments},
        }
        result = self._client.post(f"/api/{method}", json=request).json()["result"]
        assert result["ok"], result
        return result.get("value")

    def conversation(self, preset):
        return self.ask("session/create", request={"cwd": str(self._root), "agentPreset": preset})[
            "sessionId"
        ]

    def command(self, conversation, line):
        return self.ask("commands/execute", agentId=conversation, line=line, submittedAttachments=[])[
            "result"
        ]

    def say(self, conversation, text):
        content = [{"type": "text", "text": text}]
        self.ask(
            "session/prompt",
            request={
                "requestId": str(uuid4()),
                "sessionId": conversation,
                "mode": "queue",
                "content": content,
            },
        )


class Claude(Program):
    def ask(self, text):
        variables = {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        flags = ("--permission-mode", "acceptEdits", "--disallowedTools", "WebSearch,WebFetch")
        return self.run("claude", "-p", text, *flags, **variables)


class Codex(Program):
    @contextmanager
    def _editing_config(self):
        path = Path(self.environment["CODEX_HOME"]) / "config.toml"
        config = tomlkit.parse(path.read_text())
        yield config
        path.write_text(tomlkit.dumps(config))

    def __init__(self, root, url):
        super().__init__(root, url)
        with self._editing_config() as config:
            # Otherwise `codex exec` sends its first request without waiting for the server.
            config["mcp_servers"]["litloop"]["required"] = True
            config.update(
                model="scripted",
                model_provider="scripted",
                check_for_update_on_startup=False,
                web_search="disabled",
                analytics={"enabled": False},
                features={"plugins": False, "apps": False},
                model_providers={
                    "scripted": {"name": "scripted", "base_url": f"{url}/v1", "wire_api": "responses"}
                },
            )

    def trust_hooks(self):
        """What a user does in /hooks."""
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.root)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            ["codex", "app-server"], cwd=self.root, env=self.environment, **pipes
        ) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            listed = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
            server.stdin.close()
        hooks = listed["result"]["data"][0]["hooks"]
        with self._editing_config() as config:
            config["hooks"] = {
                "state": {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            }

    def ask(self, text):
        return self.run("codex", "exec", "--skip-git-repo-check", "--sandbox", "workspace-write", text)
