"""The vocabulary's answers as a small model would say them. It agrees more with these than with the prompt phrases."""

from sartor.vocabulary import VOCABULARY

# How each reply starts, and its ends in the order of the question's answers.
_REPLIES = {
    "arm_fit": ("The sleeves are", "tight|regular|loose|absent"),
    "chest_fit": ("The top is", "tight|regular|loose"),
    "waist_fit": ("At the waist the top is", "tight|regular|loose"),
    "sleeve_end": (
        "The top is",
        "sleeveless|cap-sleeved|short-sleeved|elbow-sleeved|three-quarter sleeved|long-sleeved",
    ),
    "oversized": ("", "Yes|No"),
    "cuff_fit": ("The cuffs are", "tight|loose|absent"),
    "tuck": ("The top is", "untucked|tucked in|loosely tucked|half tucked"),
    "shoulders": ("", "Yes|Only one|No"),
    "cuff_style": ("The cuffs are", "plain|ribbed|buttoned|rolled|ruffled|absent"),
    "sleeve_style": ("The top has", "short sleeves|long sleeves|puff sleeves|bell sleeves|spaghetti straps|no sleeves"),
    "scrunched": ("", "Yes|No"),
    "neckline": (
        "The top has a",
        "round neck|scoop neck|V-neck|boat neck|square neck|high neck|halter neck|off-the-shoulder neck|collar",
    ),
    "collar": ("The top has", "no collar|a collar|a high neck|lapels|a hood"),
    "type": (
        "The person is wearing a",
        "t-shirt|long-sleeved top|blouse|button-up shirt|polo shirt|sweater|hoodie|tank top|crop top|jacket|dress",
    ),
    "length": ("The top extends to the", "chest|waist|hips|thighs"),
    "buttons": ("The top has", "no buttons|buttons|some open buttons|an open front"),
}
REPLIES = {
    name: {
        key: f"{start} {end}".strip()
        for key, end in zip(VOCABULARY.questions[name].answers, ends.split("|"), strict=True)
    }
    for name, (start, ends) in _REPLIES.items()
}
