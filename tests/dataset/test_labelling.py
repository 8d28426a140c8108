"""The endpoint is a server on loopback. The local model is the real SmolVLM."""

import json
import shutil
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from PIL import Image
from typer.testing import CliRunner

from sartor import SartorError
from sartor.cli.app import app
from sartor.cli.data import LOCAL_MODEL
from sartor.dataset.labelling.endpoint import Endpoint
from sartor.dataset.labelling.local import Local
from sartor.dataset.labelling.replies import REPLIES
from sartor.dataset.labelling.run import label
from sartor.dataset.store import PreparedSet
from sartor.sample import PERSON
from sartor.vocabulary import VOCABULARY

KEY = "sk-made-up-for-this-test"
LABELS = {name: list(question.answers)[-1] for name, question in VOCABULARY.questions.items()}


def reply(content=None, finish="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return 200, {"choices": [{"index": 0, "finish_reason": finish, "message": message}]}


def error(status, code, message="no"):
    return status, {"error": {"code": code, "message": message}}


GOOD = reply(json.dumps(LABELS))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append((self.path, self.headers["Authorization"], body))
            status, answer = server.script.pop(0) if server.script else server.usual
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        time.sleep(server.delay)
        with server.lock:
            server.busy -= 1
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(requests=[], script=[], usual=GOOD, busy=0, most_busy=0, delay=0, lock=threading.Lock())
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(synthetic, tmp_path):
    return shutil.copytree(synthetic, tmp_path / "set", ignore=shutil.ignore_patterns("labels.jsonl"))


def ask(server, folder, workers=1, **options):
    return label(folder, Endpoint(server.url, "gpt-4o", workers), **options)


def test_each_photo_is_paid_for_once_and_two_at_a_time(server, folder):
    server.delay = 0.3
    assert (ask(server, folder, 2).labelled, ask(server, folder, 2).asked) == (5, 0)
    assert (len(server.requests), server.most_busy) == (5, 2)
    assert PreparedSet(folder).labels("000003") == LABELS
    path, authorization, body = server.requests[0]
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    form = body["response_format"]["json_schema"]
    assert form["strict"]
    assert form["schema"]["required"] == list(LABELS)
    assert body["messages"][0]["content"][1]["image_url"]["url"].startswith("data:image/jpeg;base64,")


def test_refused_and_unusable_answers_are_kept_and_asked_again_only_on_request(server, folder):
    server.script = [reply(refusal="no"), reply("{", "length"), reply('{"tuck": "sideways"}'), reply("[]")]
    problems = {"the model refused": 1, "the answer was cut short": 1, "the answer was not in the vocabulary": 2}
    assert ask(server, folder).problems == ask(server, folder).problems == problems
    assert len(server.requests) == 5
    assert ask(server, folder, retry=True).labelled == 5
    assert len(server.requests) == 9


def test_a_rate_limit_is_waited_out_and_an_outage_is_left_for_the_next_run(server, folder):
    server.script = [error(429, "rate_limit_exceeded")] * 2 + [GOOD] + [error(503, None)] * 6
    assert ask(server, folder).problems == {"the endpoint kept answering 503": 1}
    assert ask(server, folder).asked == 1


def test_one_rejected_photo_does_not_hold_up_the_rest(server, folder):
    server.script = [error(400, "invalid_image")]
    assert ask(server, folder).labelled == 4


def test_another_models_labels_are_replaced_only_on_request(server, folder):
    label(folder, Endpoint(server.url, "weaker", 1))
    assert [ask(server, folder, replace=each).asked for each in (False, True, True)] == [0, 5, 0]


def test_labels_that_another_model_would_not_replace_keep_their_source(server, folder):
    label(folder, Endpoint(server.url, "weaker", 1))
    server.usual = reply(refusal="no")
    assert [ask(server, folder, replace=True).asked for _ in range(2)] == [5, 0]
    assert all((each["by"], each["labels"]) == ("weaker", LABELS) for each in PreparedSet(folder).answers.values())


@pytest.mark.parametrize("code", ["insufficient_quota", "project_spend_limit_exceeded"])
def test_an_exhausted_quota_stops_the_run_and_loses_nothing(server, folder, code):
    server.script, server.usual = [GOOD] * 2, error(429, code)
    with pytest.raises(SartorError, match="quota"):
        ask(server, folder)
    assert len({json.dumps(body) for *_, body in server.requests}) == 3
    server.usual = GOOD
    assert ask(server, folder).asked == 3


@pytest.mark.parametrize("status", [400, 401])
def test_the_key_is_never_shown_or_stored(server, folder, status):
    server.script, server.usual = [GOOD], error(status, None, f"Bad key {KEY}")
    with pytest.raises(SartorError) as caught:
        ask(server, folder)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert not any(KEY.encode() in path.read_bytes() for path in folder.glob("*.*"))


def test_nothing_is_sent_before_the_estimate_is_accepted(server, folder):
    command = ["label", str(folder), "--endpoint", server.url]
    first = CliRunner().invoke(app, command)
    assert "5 photos will leave this machine" in first.output
    assert "--yes" in str(first.exception)
    assert not server.requests
    assert json.loads(CliRunner().invoke(app, [*command, "--yes", "--json"]).stdout)["labelled"] == 5


def test_the_local_model_scores_in_one_pass_as_it_would_answer_by_answer():
    local, photo = Local(LOCAL_MODEL, "cpu"), Image.open(PERSON).resize((512, 512))
    processor, model = local._loaded
    content = [{"type": "image"}, {"type": "text", "text": VOCABULARY.questions["sleeve_end"].text}]
    question = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    answer = " " + REPLIES["sleeve_end"]["wrist"]
    inputs = processor(text=question + answer, images=[photo], do_image_splitting=False, return_tensors="pt")
    tokens = processor.tokenizer.encode(answer, add_special_tokens=False)
    with torch.no_grad():
        chances = model(**inputs.to(model.dtype)).logits[0, -len(tokens) - 1 : -1].float().log_softmax(-1)
    assert local.scores(photo)["sleeve_end"][-1] == pytest.approx(chances[range(len(tokens)), tokens].sum(), abs=0.5)
    assert VOCABULARY.checked(local.answer(photo).labels).keys() == VOCABULARY.questions.keys()
