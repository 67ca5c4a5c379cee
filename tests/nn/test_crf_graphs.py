"""The CRF as a script, a trace, and a compiled or exported graph, against the eager layer."""

import subprocess
import sys

import pytest
import torch

from seqlabel.nn import CRF

pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit", "error::torch.jit.TracerWarning")

NAMES = ["O", "B-X", "I-X"]


class Tagger(torch.nn.Module):
    def __init__(self, constraints=NAMES):
        super().__init__()
        self.crf = CRF(3, batch_first=True, constraints=constraints)

    def forward(self, emissions, tags):
        mask = tags != -100
        return self.crf(emissions, tags, mask, "token_mean"), self.crf.best_tags(emissions, mask)


def batch(sequences, time, skips=True):
    """As for BERT, the first unit has no tag, nor have some within a sequence."""
    torch.manual_seed(time)
    tags = torch.randint(2, (sequences, time))
    if skips:
        tags[torch.rand(tags.shape) < 0.3] = -100
        tags[:, 0], tags[:, 1] = -100, 1
    return torch.randn(sequences, time, 3, requires_grad=True), tags


def assert_same_at_other_sizes(ours, eager):
    for inputs in (batch(5, 9), batch(2, 3), batch(6, 14, skips=False)):
        results = []
        for module in (ours, eager):
            loss, tags = module(*inputs)
            weights = dict(sorted(module.named_parameters())).values()  # strict export reorders
            results.append((loss, tags, torch.autograd.grad(loss, (inputs[0], *weights))))
        torch.testing.assert_close(*results)


@pytest.mark.parametrize("batch_first", [False, True])
def test_a_script_gives_the_very_same_numbers_and_paths(batch_first):
    eager = CRF(3, batch_first)
    script = torch.jit.script(eager)
    emissions, tags = (each if batch_first else each.transpose(0, 1) for each in batch(5, 9))
    for mask, gold in ((None, tags.clamp(min=0)), ((tags >= 0).byte(), tags)):
        for reduction in ("none", "sum", "mean", "token_mean"):
            arguments = emissions, gold, mask, reduction
            assert torch.equal(script(*arguments), eager(*arguments))
        assert script.decode(emissions, mask) == eager.decode(emissions, mask)
    known = torch.rand(emissions.shape) < torch.tensor([1, 0.5, 0.5])
    torch.testing.assert_close(script(emissions, known), eager(emissions, known))


def test_a_script_names_mistakes():
    script = torch.jit.script(CRF(3, constraints=NAMES))
    emissions, tags = torch.zeros(2, 1, 3), torch.tensor([[0], [2]])
    for arguments, message in [
        ((emissions, tags), "sequence 0 break the constraints"),
        ((emissions, tags.T), r"must match, got \(2, 1\) and \(1, 2\)"),
        ((emissions, tags, tags < 0), "sequence 0 is all masked"),
        ((emissions, tags, None, "max"), "invalid reduction: max"),
    ]:
        with pytest.raises(torch.jit.Error, match=message):
            script(*arguments)


@pytest.mark.parametrize("constraints", [None, NAMES])
def test_a_saved_trace_suits_any_size_and_mask(tmp_path, constraints):
    eager = Tagger(constraints)
    torch.jit.save(torch.jit.trace(eager, batch(4, 5, skips=False)), tmp_path / "tagger.pt")
    loaded = torch.jit.load(tmp_path / "tagger.pt")
    assert "seqlabel::" not in str(loaded.inlined_graph)
    assert_same_at_other_sizes(loaded, eager)


@pytest.mark.compilers
@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_it_compiles_once_and_whole(backend):
    eager = Tagger()
    torch.compiler.reset()
    compiled = torch.compile(eager, fullgraph=True, dynamic=True, backend=backend)
    compiled(*batch(8, 7))  # torch would tie a size to any other that it happens to equal
    with torch.compiler.set_stance("fail_on_recompile"):
        assert_same_at_other_sizes(compiled, eager)


@pytest.mark.compilers
@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_program_runs_at_any_size_without_seqlabel(tmp_path, strict):
    eager, sizes = Tagger(), {0: torch.export.Dim("batch"), 1: torch.export.Dim("time")}
    program = torch.export.export(eager, batch(4, 7), dynamic_shapes=(sizes, sizes), strict=strict)
    assert_same_at_other_sizes(program.module(), eager)
    torch.export.save(program, tmp_path / "tagger.pt2")
    torch.save((inputs := batch(3, 20), eager(*inputs)), tmp_path / "case.pt")
    script = (
        "import sys, torch; sys.modules['seqlabel'] = None; given, wanted = torch.load('case.pt');"
        "torch.testing.assert_close(torch.export.load('tagger.pt2').module()(*given), wanted)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
