"""Mixed good and bad requests from many clients to a real `sartor serve`: `python benchmarks/api_load.py`.

Each request has its own person photo, marked in a corner that the picture must keep, and its own hem.
"""

import base64
import io
import json
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from typing import Any

import httpx2
import psutil
import typer
from PIL import Image

from sartor.sample import LOOKS, PERSON

SIZE = (288, 384)
PARTS = 5


def png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def request_for(number: int) -> tuple[int, dict[str, Any]]:
    """The status that it should get, and the request. Every other one is bad."""
    person = Image.open(PERSON).resize(SIZE)
    person.putpixel((0, 0), mark(number))
    files = {"person": png(person), "garment": LOOKS[number % len(LOOKS)].garment.read_bytes()}
    data = {"fit": json.dumps({"hem": hem(number)}), "output_format": "png"}
    faults: list[tuple[int, dict[str, Any]]] = [
        (415, {"files": files | {"person": b"no picture"}}),
        (422, {"files": files | {"person": files["person"][:5000]}}),
        (422, {"files": files | {"person": png(Image.new("RGB", SIZE, mark(number)))}}),
        (422, {"files": {"person": files["person"]}}),
        (422, {"data": {"fit": '{"hem": -3}'}}),
        (422, {"data": {"fit": "{"}}),
        (404, {"files": {"garment": files["garment"]}, "data": {"person_id": "0"}}),
        (403, {"headers": {"Origin": "https://shop.example"}}),
        (413, {"files": files | {"person": bytes(65 * 2**20)}}),
    ]
    status, change = faults[number // 2 % len(faults)] if number % 2 else (200, {})
    return status, {"files": files, "data": data} | change


def mark(number: int) -> tuple[int, int, int]:
    return number % 256, number // 256, 0


def hem(number: int) -> float:
    return number % 600 / 1000 - 0.3


def send(url: str, server: psutil.Process, number: int) -> tuple[list[int], bool, float]:
    """Every status on the way, whether the answer was the right one, and the server's memory then."""
    (expected, request), statuses = request_for(number), []
    while True:
        response = httpx2.post(f"{url}/v1/try-on", **request, timeout=None)
        statuses.append(response.status_code)
        if response.status_code != 429:
            break
        time.sleep(int(response.headers["Retry-After"]))
    answer, right = response.json(), response.status_code == expected
    if right and expected == 200:
        picture = Image.open(io.BytesIO(base64.b64decode(answer["image"].partition(",")[2])))
        right = (picture.getpixel((0, 0)), answer["report"]["hem_left"]["asked"]) == (mark(number), hem(number))
    elif right:
        right = answer.keys() == {"name", "message"}
    return statuses, right, server.memory_info().rss / 2**20


def main(requests: int = 200, clients: int = 16) -> None:
    server = psutil.Popen([sys.executable, "-m", "sartor", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        assert server.stdout
        url, start = re.findall(r"http://\S+", server.stdout.readline())[0], time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            statuses, right, sizes = zip(*pool.map(partial(send, url, server), range(requests)), strict=True)
        print(f"{time.perf_counter() - start:.0f} s, and {sum(server.cpu_times()[:2]):.0f} s of the server's CPU")
    finally:
        server.terminate()
    print(f"{sum(right)} of {requests} right; statuses:", dict(Counter(each for tried in statuses for each in tried)))
    parts = [median(sizes[part * requests // PARTS : (part + 1) * requests // PARTS]) for part in range(PARTS)]
    print("median MB in each fifth:", *map(round, parts), f"(the last over the first: {parts[-1] / parts[0]:.2f})")


if __name__ == "__main__":
    typer.run(main)
