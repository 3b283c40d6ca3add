"""The default models in 8 bits, against sentence-transformers in 32."""

import threading

import pytest

from evaluator.checks.inference import cores, models

pytestmark = pytest.mark.model

POLICY = "Returns are accepted for 30 days. Refunds go to the original card. Parcels may weigh up to 2 kg. "
PAIRS = [
    (POLICY, "Returns take a month."),
    (POLICY, "Refunds are paid in cash."),
    ("Wie lange habe ich Zeit?", "Sie haben **30 Tage** Zeit 🙂"),
    ("", "a"),
    # DeBERTa counts long distances more coarsely, and every model cuts the longest input.
    ("We opened in a harbour town. " * 30 + POLICY, "Parcels may be heavy."),
    (POLICY * 40, "Returns are accepted."),
]


@pytest.mark.parametrize("model", models.ALL, ids=lambda model: model.name)
def test_a_compact_model_gives_what_the_library_does_whatever_the_batch(model):
    from evaluator.checks.inference import compact, named

    def run(loaded, pairs):
        return (
            loaded.embed([*map(" ".join, pairs)])[0] if model.role == "embedding" else loaded.classify(pairs)
        )

    ours, theirs = compact.load(model), named.NamedModel(model)
    together = run(ours, PAIRS)
    for pair, row in zip(PAIRS, together, strict=True):
        assert run(ours, [pair])[0] == pytest.approx(row, abs=1e-4)
        assert run(theirs, [pair])[0] == pytest.approx(row, abs=0.02 if model.role == "embedding" else 0.6)
    assert ours.labels == theirs.labels


def test_a_cpu_without_the_integer_kernel_gets_the_same_result(monkeypatch):
    import torch

    from evaluator.checks.inference import int8

    torch.manual_seed(0)
    weight, bias, rows = torch.randn(384, 1536), torch.randn(384), torch.randn(5, 1536)
    rows[:, 7] = 30
    usual = int8.Linear(*int8.linear_weights(weight), bias)(rows)
    monkeypatch.setattr(int8, "_has_integer_kernel", lambda: False)
    assert torch.allclose(int8.Linear(*int8.linear_weights(weight), bias)(rows), usual, atol=1e-3)
    exact = rows @ weight.T + bias
    assert (usual - exact).norm() < 0.03 * exact.norm()


@pytest.mark.parametrize("trouble", ["damaged", "read-only"])
def test_a_compact_file_is_made_again_and_need_not_be_kept(trouble, tmp_path, monkeypatch):
    from evaluator.checks.inference import compact

    english = models.ENGLISH[1]
    expected = compact.load(english).classify(PAIRS[:1])
    monkeypatch.setattr(compact, "FOLDER", tmp_path / "kept")
    damaged = compact._file(english) if trouble == "damaged" else compact.FOLDER
    damaged.parent.mkdir(exist_ok=True)
    damaged.write_text("cut off")
    assert compact.load(english).classify(PAIRS[:1]) == pytest.approx(expected, abs=0.3)
    assert (damaged.stat().st_size > 1e8) == (trouble == "damaged")


def test_a_core_stays_free_until_the_bot_has_been_asked(monkeypatch):
    from concurrent.futures import ThreadPoolExecutor

    monkeypatch.setattr(cores, "COUNT", 2)
    monkeypatch.setattr(cores, "_allowed", 2)
    with ThreadPoolExecutor(2) as pool:
        monkeypatch.setattr(cores, "_POOL", pool)
        cores.leave_one_free(True)
        both = threading.Barrier(2, timeout=60)
        calls = [cores.start(both.wait) for _ in range(2)]
        with pytest.raises(TimeoutError):
            calls[0].result(0.2)
        cores.leave_one_free(False)
        assert {call.result() for call in calls} == {0, 1}
