"""What a network draws in forward() follows PyTorch's law, though the numbers are others."""

import numpy as np
import torch
from source_oracle import HEAD, pytorchs, train_once

COUNT = 20_000
# Each gives COUNT draws from `one`, which has the shape [COUNT].
DRAWS = """
F.dropout(one, 0.3)
F.dropout(one * 2, 0.8, inplace=True)
self.dropout(one)
F.dropout2d(one.view(100, -1, 1, 1).expand(-1, -1, 2, 2), 0.4).prod(3).prod(2)
F.dropout1d(one.view(-1, 1).expand(-1, 2), 0.4).prod(1)
F.dropout3d(one.view(-1, 1, 1, 1).expand(-1, 2, 1, 1), 0.4).prod(1)
F.alpha_dropout(one, 0.2, True)
F.rrelu(-one, 0.1, 0.9, True)
torch.rand_like(one) - torch.rand(len(one))
torch.randn_like(one) * torch.randn(one.shape)
torch.normal(one, 0.5)
torch.empty_like(one).exponential_(2)
torch.randint(1, 4, one.shape)
torch.bernoulli(one * 0.2)
torch.randperm(len(one)) / len(one)
torch.multinomial(chances, 2)[:, 1]
torch.multinomial(chances[0], len(one), True)
torch.distributions.Categorical(chances).sample()
torch.distributions.Normal(one, 0.5).rsample()
F.gumbel_softmax(chances.log(), 0.5)[:, 0]
F.gumbel_softmax(chances.log(), hard=True)[:, 2]
F.scaled_dot_product_attention(*[one.view(-1, 1, 1).expand(-1, 2, 1)] * 3, dropout_p=0.4)[:, 0]
""".strip().splitlines()


def test_draws_have_pytorchs_moments(cairn):
    """The gradient of each weight is a moment of one draw, so one step of SGD shows them all."""
    with open("model.py", "w") as file:
        file.write(f"""{HEAD}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.moments, self.dropout = nn.Parameter(torch.zeros({len(DRAWS)}, 2)), nn.Dropout(0.6)

    def forward(self, x):
        one = (x[0] + 1).expand({COUNT}).clone()
        chances = one[:, None] * torch.tensor([0.1, 0.3, 0.6])
        draws = torch.stack([draw.float().reshape(-1) for draw in ({", ".join(DRAWS)})])
        return x - (self.moments * torch.stack([draws.mean(1), draws.std(1)], 1)).sum()
""")
    run, message = train_once(cairn, 1, "SGD(lr=1.0)")
    assert not message
    network = pytorchs()
    network(torch.zeros(2, 1)).mean().backward()
    theirs, ours = -network.moments.grad.numpy(), torch.load(f"{run}/latest.pt")["model"]["moments"].numpy()
    # Six standard errors of the difference of two means.
    is_off = (np.abs(ours - theirs) > 6 * np.sqrt(2 / COUNT) * theirs[:, 1:]).any(1)
    assert not [(draw, ours[at], theirs[at]) for at, draw in enumerate(DRAWS) if is_off[at]]
