"""A CI report for a pull request's comment."""

from dataclasses import dataclass

from md_safe import Escaper, Markdown, clip

md = Escaper("github")


@dataclass
class Job:
    name: str
    url: str
    log: str | None


def report(title: str, jobs: list[Job]) -> str:
    rows = [[Markdown(md.link(job.name, job.url)), "failed" if job.log else "ok"] for job in jobs]
    logs = [md.fence(clip(job.log, 2000)) for job in jobs]
    return f"## Run {md.heading(title)}\n\n" + md.table(["Job", "Result"], rows) + "\n".join(logs)
