import random

import pytest

from sartor import Fit, SartorError
from sartor.vocabulary import VOCABULARY, Vocabulary

EVERY = {name: next(iter(question.answers)) for name, question in VOCABULARY.questions.items()}
TABLE_2 = {
    "sleeve_end": "Elbow-length",
    "arm_fit": "Sleeves are relaxed fit around the arms",
    "waist_fit": "Relaxed fit around the waist",
    "buttons": "Several buttons are unfastened",
    "cuff_style": "Rolled-up cuffs at the wrist",
    "oversized": "It is oversized",
    "scrunched": "Sleeves are scrunched and folded",
}
TABLE_3 = {
    "sleeve_end": "Full-length extended sleeves",
    "arm_fit": "Sleeves are tight fit around the arms",
    "chest_fit": "Tight fit around the chest and shoulders",
    "waist_fit": "Tight fit around the waist",
    "tuck": "Fully tucked in",
    "buttons": "All buttons are fastened",
    "cuff_style": "Buttoned cuffs at the wrist",
    "oversized": "Normal fit",
    "sleeve_style": "Plain sleeves",
}


@pytest.mark.parametrize("table", [TABLE_2, TABLE_3])
def test_the_reports_phrases_are_answers(table):
    labels = Fit(labels=table).labels
    assert sum(VOCABULARY.one_hot(labels)) == len(table)
    assert set(VOCABULARY.prompt(labels).split(", ")) == {phrase.lower() for phrase in table.values()}


def test_a_training_prompt_is_the_type_and_five_labels():
    assert len(EVERY) == 16
    prompts = [VOCABULARY.prompt(EVERY, random.Random(seed)).split(", ") for seed in range(5)]
    assert {(prompt[0], len(prompt)) for prompt in prompts} == {("t-shirt", 6)}
    assert len(set(map(tuple, prompts))) == 5


@pytest.mark.parametrize(("labels", "told"), [({"colour": "red"}, "no label 'colour'"), ({"tuck": "x"}, "out, in")])
def test_an_unknown_label_is_refused_with_the_choices(labels, told):
    with pytest.raises(SartorError, match=told):
        Fit(labels=labels)


def test_a_stored_vocabulary_opens_the_same():
    assert Vocabulary.from_dict(VOCABULARY.as_dict()) == VOCABULARY
