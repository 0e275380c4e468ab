"""The converted models give what their publishers' do."""

import pytest

from bridge.language import models, ranker
from bridge.language.reader import Reader

QUESTION = "How many people live in Berlin?"
ANSWERING = "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."
ON_TOPIC = "Berlin is well known for its museums."


def test_the_reader_points_at_the_answer_or_at_none():
    reader = Reader()
    span = reader.read(QUESTION, ANSWERING)
    assert ANSWERING[span.start : span.end] == "3,520,031"
    assert span.margin > 0 > reader.read(QUESTION, ON_TOPIC).margin
    assert reader.read(QUESTION, f"{ANSWERING} {ON_TOPIC}", skip=len(ANSWERING)).start >= len(ANSWERING)


def test_the_ranker_tells_an_answer_from_its_topic():
    model = ranker.Ranker()
    assert model.relevance(QUESTION, ANSWERING) > 0 > model.relevance(QUESTION, ON_TOPIC)


def test_a_damaged_download_names_its_cause_and_leaves_no_model(tmp_path, monkeypatch):
    def download(name, file, local_dir):
        local_dir.mkdir(exist_ok=True)
        (local_dir / file).write_text("damaged")

    monkeypatch.setenv("G2HUD_MODELS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    with pytest.raises(models.ConversionError, match=r"a/b could not be converted: .*JSONDecodeError"):
        models.fetch_converted("a/b")
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == []
