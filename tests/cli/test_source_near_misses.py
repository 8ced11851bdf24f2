"""What Cairn cannot compute as PyTorch does is refused at its line, and is never a near miss."""

import pytest
from source_oracle import differences, refusal

PREAMBLE = """
def guarded(work):
    try:
        return work()
    except Exception:
        return torch.zeros(1)

def replaced(tensor):
    tensor.data = tensor.data.sign()
    return tensor

class Freezing(nn.Linear):
    def train(self, mode=True):
        self.weight.requires_grad = False
        return super().train(mode)

def branch(tensor):
    return tensor if tensor.sum() > 0 else -tensor
"""

IN_EVALUATION = {
    "torch.zeros(4, 5, out=a); a": "argument out",
    "torch.add(a, b, out=a); a": "argument out",
    "torch.randint(3, (2,), generator=torch.Generator())": "argument generator",
    "torch.manual_seed(1); torch.randn(2)": "seed",
    "(a * 99).to(torch.int8)": "int8",
    "a.half()": "float16",
    "a.double()": "float64",
    "torch.Tensor((2, 3))": "torch.Size",
    "a[mask]": "masked_fill",
    "branch(a)": "torch.where",
    "x[ids[0, 0], :, ids]": "two steps",
    "c = a[ids[0, 0]]; a += 1; c": "share its memory",
    "a.diagonal().zero_(); a": "share its memory",
    "a.data.mul_(2); a": "share its memory",
    "torch.tensor(np.arange(4.0).std())": "std of a NumPy array",
    "guarded(lambda: torch.finfo(torch.int64).max)": "int64",
    "guarded(lambda: a.kthvalue(2))": "kthvalue",
    "nn.Linear(5, 5) :: guarded(lambda: m.state_dict()['bias'])": "state_dict",
    "nn.Linear(5, 5) :: m.weight.data.clamp_(0, 1); m(a)": "outlasts forward()",
    "nn.EmbeddingBag(4, 2) :: m(ids[0], ids[1, 2:])": "offsets",
    "pack_padded_sequence(x, lengths, True, False).data": "pad_packed_sequence",
}
IN_TRAINING = {
    "replaced(a * 2)": "data is replaced",
    "a * 2 if (a + 1).requires_grad else a": "has a gradient",
    "nn.Linear(5, 5) :: m.requires_grad_(False); m(a)": "frozen",
    "Freezing(5, 5) :: m(a)": "frozen",
}


@pytest.mark.parametrize("case", IN_EVALUATION)
def test_it_is_refused(cairn, case):
    assert IN_EVALUATION[case] in refusal(cairn, case, PREAMBLE)


@pytest.mark.parametrize("case", IN_TRAINING)
def test_it_is_refused_in_training(cairn, case):
    assert IN_TRAINING[case] in refusal(cairn, case, PREAMBLE, trains=True)


def test_a_padded_length_that_depends_on_the_data_stops_the_run(cairn):
    case = "pad_packed_sequence(pack_padded_sequence(x, lengths - 1, True, False))"
    assert "total_length" in differences(cairn, [case], "", False)[0]
