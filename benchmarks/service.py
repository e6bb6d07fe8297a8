"""Measure `skillsearch serve` on loopback: python benchmarks/service.py -i esco

It starts a server of its own and stops it. Titles and descriptions come from SKILLSEARCH_DATA, and
none is sent twice while others are left, so the engine's cache does not flatter the figures.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from statistics import median
from typing import Any, NamedTuple

import click
import numpy as np
import psutil
from data import read_csv, read_json_lines

CLIENTS = 16
COMPARED = 8  # answers given under load that the CLI is then asked for
DESCRIPTIONS = 40
BATCH = 256
CLI = [sys.executable, "-c", "from skillsearch.cli import main; main()"]


class Reply(NamedTuple):
    request: Any
    status: int  # 0 if the connection failed
    body: bytes
    ms: float


@click.command(help=__doc__)
@click.option("-i", "--index", default="esco", show_default=True)
@click.option("--seconds", type=click.FloatRange(1, 600), default=60, show_default=True)
def main(index: str, seconds: float) -> None:
    titles, postings = read_data()
    with serving(index) as (port, process):
        describe(port, postings[:DESCRIPTIONS])
        replies = load(port, process, titles, seconds)
        large_batch(port, postings[DESCRIPTIONS : DESCRIPTIONS + BATCH])
    answered = [reply for reply in replies if reply.status == 200]
    sample = answered[:: max(1, len(answered) // COMPARED)][:COMPARED]
    same = sum(json.loads(r.body) == ask_cli(index, r.request["title"]) for r in sample)
    print(f"same answer as the CLI: {same} of {len(sample)}")
    sys.exit(len(answered) < len(replies) or same < len(sample))


def read_data() -> tuple[list[str], list[dict[str, str]]]:
    jobs = read_csv("titles/jobbert_validation.csv")
    titles = list(dict.fromkeys(job["vacancyTitle"] for job in jobs))
    rows = read_json_lines("mcf/valid.jsonl.gz")
    return titles, [{"title": row["title"], "description": row["description"]} for row in rows]


@contextmanager
def serving(index: str) -> Iterator[tuple[int, psutil.Process]]:
    command = [*CLI, "serve", "--port", "0", "-i", index]
    environment = os.environ | {"SKILLSEARCH_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            for line in server.stderr:
                print(line, end="", file=sys.stderr)
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    break
            else:
                sys.exit("The server did not start.")
            # A full pipe would stall the server.
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr]).start()
            yield int(address[1]), psutil.Process(server.pid)
        finally:
            server.kill()


def connect(port: int, timeout: float = 30) -> closing[HTTPConnection]:
    """The standard library's client, since the clients share the cores with the server."""
    return closing(HTTPConnection("127.0.0.1", port, timeout=timeout))


def send(connection: HTTPConnection, path: str, request: Any = None) -> Reply:
    method, body = ("POST", json.dumps(request).encode()) if request else ("GET", None)
    start = time.perf_counter()
    try:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        status, content = response.status, response.read()
    except (OSError, HTTPException):
        connection.close()
        status, content = 0, b""
    return Reply(request, status, content, 1000 * (time.perf_counter() - start))


def describe(port: int, postings: list[dict[str, str]]) -> None:
    with connect(port) as connection:
        first, *replies = [send(connection, "/v1/query", posting) for posting in postings]
    length = median(len(posting["description"]) for posting in postings)
    print(f"the first request: {first.ms:.0f} ms")
    print(f"a description alone (median {length:,.0f} characters): {summary(replies)}")


def load(port: int, process: psutil.Process, titles: list[str], seconds: float) -> list[Reply]:
    def client(own: list[str]) -> list[Reply]:
        replies, queue = [], cycle(own)
        with connect(port) as connection:
            while time.monotonic() < start + seconds:
                replies.append(send(connection, "/v1/query", {"title": next(queue)}))
        return replies

    start, cpu, memory = time.monotonic(), sum(process.cpu_times()[:2]), []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, titles[number::CLIENTS]) for number in range(CLIENTS)]
        for _ in range(10):
            wait(clients, timeout=seconds / 10)
            memory.append(f"{process.memory_info().rss / 1e6:.0f}")
    elapsed, cpu = time.monotonic() - start, sum(process.cpu_times()[:2]) - cpu
    replies = [reply for client in clients for reply in client.result()]
    print(f"{CLIENTS} clients for {elapsed:.0f} s: {len(replies) / elapsed:.1f} title queries/s")
    print(f"  {summary(replies)}; {1000 * cpu / len(replies):.1f} ms of the server's CPU each")
    print(f"  the server's memory at each tenth of the time: {' '.join(memory)} MB")
    return replies


def large_batch(port: int, postings: list[dict[str, str]]) -> None:
    with connect(port, 300) as slow, connect(port) as quick, ThreadPoolExecutor(1) as pool:
        batch, checks = pool.submit(send, slow, "/v1/annotate", {"postings": postings}), []
        while not checks or wait([batch], timeout=0.1).not_done:
            checks.append(send(quick, "/v1/health"))
    reply = batch.result()
    print(f"a batch of {len(postings)} postings: {reply.ms / 1000:.1f} s, status {reply.status}")
    print(f"  health meanwhile: {summary(checks)}")


def ask_cli(index: str, title: str) -> Any:
    command = [*CLI, "query", "-i", index, "--format", "json", "--", title]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout)


def summary(replies: list[Reply]) -> str:
    middle, high, top = np.percentile([reply.ms for reply in replies], [50, 95, 100])
    errors = sum(reply.status != 200 for reply in replies)
    return (
        f"{len(replies):,} requests, {errors} errors; "
        f"median {middle:.0f} ms, 95% {high:.0f} ms, slowest {top:.0f} ms"
    )


if __name__ == "__main__":
    main()
