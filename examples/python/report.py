"""A CI report for a pull request's comment."""

from dataclasses import dataclass

from md_safe import Escaper, clip

md = Escaper("github")


@dataclass
class Job:
    name: str
    url: str
    log: str | None


def section(job: Job) -> str:
    log = md.format("\n```\n{}\n```\n", clip(job.log, 2000)) if job.log else ""
    return md.format("### Job [{}]({})\n{}", job.name, job.url, log)


def report(title: str, jobs: list[Job]) -> str:
    return md.format("## Run {}\n\n{}", title, md.join("\n", map(section, jobs)))
