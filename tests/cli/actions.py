"""Runs a repository's workflows on this machine, against a bare git repository.

The `run` steps are executed as they are written. The actions that they use, and `gh`, are stood in
for, and GitHub's own rules (approvals, permissions, concurrency) are not.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

import yaml
from harness import BINARY, write
from hosted import write_app

GIT_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
REVIEWER = "second-maintainer"


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
    environment = os.environ | GIT_SETTINGS
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def write_program(path, script):
    write(path, f"#!/bin/sh\n{script}\n").chmod(0o755)


@dataclass
class Job:
    checkout: Path
    temp: Path
    context: dict
    environment: dict

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.context.get(found[1], ""), str(text))


class Actions:
    def __init__(self, folder, secrets):
        self.folder, self.secrets = folder, secrets
        self.origin, self.pages = folder / "origin.git", folder / "pages"
        self.artifacts, self.caches = folder / "artifacts", folder / "caches"
        self.log, self.steps_run, self.jobs_run, self.runs = "", [], 0, 0
        self.caches.mkdir(parents=True)
        git(folder, "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        write_program(folder / "tools/gh", f"echo {REVIEWER}")

    def evaluator_env(self):
        """The lines that pin a release archive of the binary under test."""
        release, archive = self.folder / "release", self.folder / "voxtally.tar.gz"
        write_app(release / "share/site")
        launch = f'VOXTALLY_RESOURCES="{release}/share" exec "{BINARY}" "$@"'
        write_program(release / "bin/voxtally", launch)
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(release, "voxtally")
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        return f"VOXTALLY_URL={archive.as_uri()}\nVOXTALLY_SHA256={digest}\n"

    def run(self, workflow, ref="refs/heads/main", **inputs):
        """True where every job succeeded."""
        self.runs += 1
        self.steps_run = []
        shutil.rmtree(self.artifacts, ignore_errors=True)
        context = {"github.ref": ref, "github.run_id": str(self.runs), "github.run_attempt": "1"}
        return self.run_workflow(workflow, context | {f"inputs.{k}": v for k, v in inputs.items()})

    def run_workflow(self, workflow, context):
        jobs = yaml.safe_load(git(self.origin, "show", f"main:.github/workflows/{workflow}"))[
            "jobs"
        ]
        for name, job in jobs.items():
            if "uses" in job:
                passed = self.run_workflow(Path(job["uses"]).name, context)
            else:
                passed = all(
                    [self.run_job(name, job, context, m) for m in self.matrix(job, context)]
                )
            if not passed:
                return False
        return True

    @staticmethod
    def matrix(job, context):
        if "strategy" not in job:
            return [{}]
        ((key, values),) = job["strategy"]["matrix"].items()
        values = json.loads(context[re.search(r"fromJSON\((.*)\)", values)[1]])
        return [{f"matrix.{key}": str(value)} for value in values]

    def start_job(self, definition, context):
        self.jobs_run += 1
        temp = self.folder / f"runner/{self.jobs_run}/temp"
        context["runner.temp"] = str(temp)
        if definition.get("environment") == "test-set":
            context |= {f"secrets.{name}": value for name, value in self.secrets.items()}
        environment = GIT_SETTINGS | {
            "PATH": f"{self.folder / 'tools'}:{os.environ['PATH']}",
            "GITHUB_OUTPUT": str(write(temp / "output", "")),
            "GITHUB_PATH": str(write(temp / "path", "")),
            "GITHUB_REPOSITORY": "group/benchmark",
            "GITHUB_TRIGGERING_ACTOR": "maintainer",
        }
        for key in ("github.ref", "github.run_id", "github.run_attempt", "runner.temp"):
            environment[key.upper().replace(".", "_")] = context[key]
        (temp.parent / "checkout").mkdir()
        return Job(temp.parent / "checkout", temp, context, environment)

    def run_job(self, name, definition, context, matrix):
        job = self.start_job(definition, context | matrix)
        passed = True
        for step in definition["steps"]:
            if not passed and step.get("if") != "always()":
                continue
            if "run" in step:
                passed &= self.run_script(job, step)
            else:
                action = re.sub(r"\W", "_", step["uses"].split("@")[0].removeprefix("actions/"))
                getattr(self, action)(
                    job, {k: job.expand(v) for k, v in step.get("with", {}).items()}
                )
        for key, value in definition.get("outputs", {}).items():
            context[f"needs.{name}.outputs.{key}"] = job.expand(value)
        return passed

    def run_script(self, job, step):
        environment = job.environment | {k: job.expand(v) for k, v in step.get("env", {}).items()}
        environment["PATH"] = ":".join(
            [*(job.temp / "path").read_text().split(), environment["PATH"]]
        )
        command = ["bash", "-e", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=job.checkout, env=environment, capture_output=True, text=True
        )
        self.log += done.stdout + done.stderr
        self.steps_run.append(step["run"])
        for line in (job.temp / "output").read_text().splitlines():
            key, value = line.split("=", 1)
            job.context[f"steps.{step.get('id')}.outputs.{key}"] = value
        return done.returncode == 0

    def checkout(self, job, settings):
        git(job.checkout, "init", "--quiet", "--initial-branch=main")
        git(job.checkout, "remote", "add", "origin", self.origin.as_uri())
        ref = settings.get("ref", job.context["github.ref"])
        git(
            job.checkout,
            "fetch",
            "--quiet",
            "--depth",
            settings.get("fetch-depth", "1"),
            "origin",
            ref,
        )
        git(job.checkout, "checkout", "--quiet", "FETCH_HEAD")

    def cache_restore(self, job, settings):
        if saved := sorted(self.caches.glob(settings["restore-keys"] + "*")):
            shutil.copytree(saved[-1], settings["path"])

    def cache_save(self, job, settings):
        shutil.copytree(settings["path"], self.caches / settings["key"])

    def upload_artifact(self, job, settings):
        path = Path(settings["path"])
        write(self.artifacts / settings["name"] / path.name, path.read_bytes())

    def download_artifact(self, job, settings):
        for artifact in self.artifacts.glob(settings["pattern"]):
            shutil.copytree(artifact, settings["path"], dirs_exist_ok=True)

    def upload_pages_artifact(self, job, settings):
        shutil.copytree(settings["path"], self.artifacts / "github-pages")

    def deploy_pages(self, job, settings):
        shutil.rmtree(self.pages, ignore_errors=True)
        shutil.copytree(self.artifacts / "github-pages", self.pages)
