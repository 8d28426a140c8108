"""Labels from any OpenAI-compatible endpoint, as the report got them from GPT-4o."""

import json
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai
from PIL import Image

from sartor.dataset.labelling.run import Answer
from sartor.errors import SartorError
from sartor.pages import inline
from sartor.vocabulary import VOCABULARY

KEY_VARIABLE = "OPENAI_API_KEY"
PHOTO = (768, 1024)  # pixels, at the most
PHOTO_TOKENS = 765  # GPT-4o's count at that size and high detail
CHARACTERS_PER_TOKEN = 3.5
MOST_ANSWER_TOKENS = 1000
RETRIES = 5  # the SDK waits between them, as long as Retry-After says
MOST_REJECTED = 3  # photos in a row; past that the fault is the request's
OUT_OF_CREDIT = ("balance_exhausted", "usage_limit_exceeded", "spend_limit_exceeded")  # how OpenAI's codes end
TIMEOUT = 180  # seconds
QUESTIONS = VOCABULARY.questions
INSTRUCTION = "Answer each question about the upper garment that the person wears.\n" + "\n".join(
    f"{name}: {question.text} " + "; ".join(f"{key} = {phrase}" for key, phrase in question.answers.items())
    for name, question in QUESTIONS.items()
)
SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string", "enum": list(question.answers)} for name, question in QUESTIONS.items()},
    "required": list(QUESTIONS),
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Estimate:
    tokens_in: int
    tokens_out: int

    @classmethod
    def of(cls, photos: int) -> "Estimate":
        asking = PHOTO_TOKENS + len(INSTRUCTION + json.dumps(SCHEMA)) / CHARACTERS_PER_TOKEN
        answering = len(json.dumps(dict.fromkeys(QUESTIONS, "regular"))) / CHARACTERS_PER_TOKEN
        return cls(round(photos * asking), round(photos * answering))

    def cost(self, price_in: float, price_out: float) -> float:
        """Prices are for a million tokens."""
        return (self.tokens_in * price_in + self.tokens_out * price_out) / 1e6


class Endpoint:
    def __init__(self, url: str, model: str, workers: int) -> None:
        try:
            address = urlsplit(url)
            usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise SartorError("The endpoint must be an http or https address, as in https://api.openai.com/v1.")
        self.name, self.workers, self.host = model, workers, address.hostname
        self._rejected = 0
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SartorError(f"{KEY_VARIABLE} holds a character that no key has; set it again.")
        self._client = openai.OpenAI(base_url=url, api_key=self._key or "none", max_retries=RETRIES, timeout=TIMEOUT)

    def answer(self, photo: Image.Image) -> Answer:
        content: Any = [
            {"type": "text", "text": INSTRUCTION},
            {"type": "image_url", "image_url": {"url": inline(photo, PHOTO), "detail": "high"}},
        ]
        try:
            reply = self._client.chat.completions.create(
                model=self.name,
                messages=[{"role": "user", "content": content}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "garment_labels", "strict": True, "schema": SCHEMA},
                },
                max_completion_tokens=MOST_ANSWER_TOKENS,
            )
        except openai.APIError as error:
            return self._failed(error)
        if not getattr(reply, "choices", None):
            raise SartorError(
                f"{self.host} did not answer as a chat endpoint; check the address, which often ends in /v1."
            )
        choice, self._rejected = reply.choices[0], 0
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Answer(problem="the model refused")
        if choice.finish_reason == "length":
            return Answer(problem="the answer was cut short")
        try:
            if labels := VOCABULARY.checked(json.loads(choice.message.content or "")):
                return Answer(labels)
        except (ValueError, SartorError):
            pass
        return Answer(problem="the answer was not in the vocabulary")

    def _failed(self, error: openai.APIError) -> Answer:
        """A fault that every photo would meet ends the run. Errors are not chained, as they may quote the key."""
        status = getattr(error, "status_code", 0)
        if error.code in ("content_policy_violation", "content_filter"):
            return Answer(problem="the model refused")
        if "insufficient_quota" in (error.code, error.type) or str(error.code).endswith(OUT_OF_CREDIT):
            advice = f"The quota at {self.host} is used up; add credit"
        elif status == 429 or status >= 500:
            return Answer(problem=f"the endpoint kept answering {status}", settled=False)
        elif status == 401:
            advice = f"{self.host} did not accept the key ({status}); set {KEY_VARIABLE}"
        elif status in (400, 413, 422) and self._rejected < MOST_REJECTED:
            self._rejected += 1
            return Answer(problem=f"the endpoint rejected the photo ({status})", settled=False)
        elif status:
            told = " ".join((error.message.replace(self._key, "[key]") if self._key else error.message).split())
            advice = f"{self.host} turned the request down ({told[:300]}); check the address and --model"
        else:
            advice = f"Could not reach {self.host}; check the address"
        raise SartorError(f"{advice}, and run the command again. The answers so far are kept.") from None
