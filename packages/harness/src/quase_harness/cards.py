"""The README.md of a model's folder. It names no path, since the folder is meant to be passed on."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from quase_harness.jobs import Facts
from quase_harness.markup import markdown

_ENCODER_USE = """encoder = quase_harness.load("THIS_FOLDER")
encoder.answer("Who left?", "Mia Norby left Oslo.")
encoder.encode([("Mia Norby left Oslo.",)]).words()"""
_MODEL_USE = 'quase_harness.predict("THIS_FOLDER", "FILE")'


def of_encoder(about: Facts, credits: Sequence[Facts]) -> str:
    return _card(about, f"{about['encoder']} pre-trained on {about['source']}", _ENCODER_USE, [], credits)


def of_task_model(result: Facts, run: int, credits: Sequence[Facts]) -> str:
    """`run` is the model's place among the result's seeds."""
    score, sizes = result["score"], result["sizes"]
    facts = [
        f"The {result['task_model']} model ({result['tune']}), trained on {sizes['train']:,} items of "
        f"{result['corpus']}. Of {len(score['runs'])} seed(s), it is the best on the dev set.",
        f"{result['metric']} on {sizes['test']:,} test items: {score['runs'][run]:.2f}. "
        f"The mean over seeds is {score['mean']:.2f}.",
    ]
    if gain := result.get("gain"):
        facts.append(
            f"Without QA data the mean is {result['baseline']['mean']:.2f}: a gain of {gain['mean']:+.2f} "
            f"(95% interval {gain['low']:+.2f} to {gain['high']:+.2f}; {gain['verdict']})."
        )
    source = f" pre-trained on {result['source']}" if result["source"] else ""
    return _card(result, f"{result['task']} on {result['encoder']}{source}", _MODEL_USE, facts, credits)


def _card(about: Facts, title: str, use: str, facts: Sequence[str], credits: Sequence[Facts]) -> str:
    facts = [*facts, *_encoder_facts(about)]
    data = ["A small synthetic, model-labelled sample. This model is for trying quase, not for real text."]
    sections = {
        "Training and scores": _list(facts),
        "Data": _list(data if about["sample"] else [_credit(each) for each in credits]),
        "Use": f"With quase and its plugins installed:\n\n```python\nimport quase_harness\n\n{use}\n```",
        "Settings": f"```json\n{json.dumps(about['settings'], indent=2)}\n```",
    }
    body = "".join(f"\n## {name}\n\n{text}\n" for name, text in sections.items())
    return f"---\ntags: [quase]\n---\n\n# {markdown(title)}\n{body}"


def _encoder_facts(about: Facts) -> Iterator[str]:
    name, revision = about["backbone"]["name"], about["backbone"]["revision"]
    name = Path(name).name if Path(name).is_absolute() else name
    yield f"The backbone is {name} (revision {revision[:12]}), whose licence also applies."
    if about["source"]:
        yield f"Pre-trained on {about['qa_data']['pairs']:,} QA pairs by the {about['recipe']} recipe."
    for source, qa in (about.get("qa") or {}).get("by_source", {}).items():
        yield f"QA on {source} dev: EM {qa['em']:.2f}, F1 {qa['f1']:.2f}."


def _credit(data: Facts) -> str:
    text = f"{data['name']}: {', '.join(data['files'])}."
    terms = " ".join(filter(None, [data["citation"], data["licence"] and f"Licence: {data['licence']}."]))
    if terms and data["stand_in"]:
        return f"{text} The file was named by hand; if it is of the usual corpus: {terms}"
    return f"{text} {terms}"


def _list(lines: Sequence[str]) -> str:
    return "\n".join(f"- {markdown(line)}" for line in lines)
