"""What Cairn cannot follow in a network's source gets a message with its line, and never an output."""

import numpy as np
import pytest
import torch

TEMPLATE = """import torch, random, secret_library
from torch import nn
{top}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        {init}

    def forward(self, x):
        {forward}
        return self.fc(x)
"""
INIT, FORWARD = 8, 11


def refusal(cairn, top="", init="pass", forward="pass"):
    with open("model.py", "w") as file:
        file.write(TEMPLATE.format(top=top, init=init, forward=forward))
    torch.save({"fc." + key: value for key, value in torch.nn.Linear(4, 4).state_dict().items()}, "weights.pt")
    np.savez("in.npz", x=np.ones((2, 4), "float32"))
    return cairn.error("predict", "weights.pt", "in.npz", "--network", "model.py:Net", "--out", "out.npz")


@pytest.mark.parametrize(
    ("parts", "line", "words"),
    [
        ({"forward": "if x.sum() > 0: x = -x"}, FORWARD, "values in a tensor"),
        ({"forward": "x = x * x.max().item()"}, FORWARD, "values in a tensor"),
        ({"forward": "x = x[x > 0]"}, FORWARD, "mask"),
        ({"forward": "x = secret_library.mix(x)"}, FORWARD, "secret_library"),
        ({"forward": "secret_library.change(x)"}, FORWARD, "secret_library"),
        ({"forward": "x = x * random.random()"}, FORWARD, "random"),
        ({"forward": "x = torch.fft.fft(x)"}, FORWARD, "torch.fft"),
        ({"forward": "x.strange_()"}, FORWARD, "Tensor.strange_"),
        ({"forward": "x = x.view(3, -1)"}, FORWARD, "[2, 4]"),
        ({"forward": "x = = x"}, FORWARD, "cannot read"),
        ({"forward": "x = nn.Linear(4, 4)(x)"}, FORWARD, "__init__"),
        ({"forward": "self.fc.weight.data *= 2"}, FORWARD, "weight"),
        ({"forward": "x = eval('x + 1')"}, FORWARD, "eval"),
        ({"init": "self.more = [nn.Linear(4, 4)]", "forward": "x = self.more[0](x)"}, FORWARD, "ModuleList"),
        ({"init": "self.h = torch.zeros(4)", "forward": "self.h = x = x + self.h"}, FORWARD, "earlier call"),
        ({"init": "self.n = 0", "forward": "self.n += 1; x = x * (self.n > 999)"}, FORWARD, "one call"),
        ({"init": "secret_library.change(self.fc)"}, INIT, "secret_library"),
        ({"init": "raise ValueError(f'{2 + 2} is too few')"}, INIT, "ValueError: 4 is too few"),
        ({"init": "while True: pass"}, INIT, "limit"),
        ({"init": "while True: self.fc = nn.Linear(4, 4)"}, INIT, "limit"),
        ({"init": "sizes = [0] * 10**9"}, INIT, "limit"),
        ({"init": "sizes = list(range(10**12))"}, INIT, "limit"),
        ({"init": "size = 9**9**9"}, INIT, "limit"),
        ({"init": "text = 'a'\n        while True: text += text"}, INIT + 1, "limit"),
        ({"init": "self.again = Net()"}, None, "recursion"),
        ({"init": "self.itself = self"}, None, "limit"),
        ({"init": "size = " + "(" * 5000 + "1" + ")" * 5000}, INIT, "nested"),
        ({"init": "size = " + "1 + " * 50000 + "1"}, INIT, "nested"),
        ({"forward": "while True: x = x + 1"}, FORWARD, "limit"),
        ({"top": "#" * 900_000}, None, "limit"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_refusal(cairn, parts, line, words):
    message = refusal(cairn, **parts)
    assert words in message
    assert line is None or f"model.py, line {line}:" in message


@pytest.mark.parametrize(
    "top",
    [
        "SCALE = 2\nif secret_library.wanted(): SCALE = 3",
        "options = {'scale': 2}\noptions.update(secret_library.load())\nSCALE = options['scale']",
        "scales = [2]\nalias = scales\nfor one in secret_library.more(): alias.append(one)\nSCALE = len(scales)",
        "try:\n    import secret_library.fast\n    SCALE = 3\nexcept ImportError:\n    SCALE = 2",
        "SCALE = 2\nwhile True: SCALE += 1",
        "def pick():\n    if secret_library.wanted(): return 3\n    return 2\nSCALE = pick()",
        "SCALE = 2\ndef change():\n    global SCALE\n    SCALE = 3\nif secret_library.wanted(): change()",
    ],
)
def test_what_a_script_may_have_changed_is_asked_for(cairn, top):
    assert "needs a value for SCALE" in refusal(cairn, top=top, forward="x = x * SCALE")
