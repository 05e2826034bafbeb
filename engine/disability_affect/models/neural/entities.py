"""A model that finds the names of people, places and organisations. Runs in a worker process."""

from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from disability_affect.models.neural.loading import from_folder, whole_model
from disability_affect.models.neural.processor import best_device

_KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}
_OVERLAP = 32  # tokens, between the windows of a long post


class EntityFinder:
    def __init__(self, folder: str, name: str) -> None:
        model = whole_model(AutoModelForTokenClassification, folder, name, "a model for named entities")
        tokenizer = from_folder(AutoTokenizer, folder, name)
        options = {"aggregation_strategy": "first", "stride": _OVERLAP, "device": best_device()}
        self._find = pipeline("token-classification", model, tokenizer=tokenizer, **options)

    def find(self, text: str) -> list[tuple[int, int, str]]:
        found = (item for item in self._find(text) if item["entity_group"] in _KINDS)
        return [(int(item["start"]), int(item["end"]), _KINDS[item["entity_group"]]) for item in found]
