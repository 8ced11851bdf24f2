import runpy
import subprocess

import numpy as np
import pytest
import torch


@pytest.mark.parametrize(
    ("file", "target", "arguments", "row", "name"),
    [
        ("resnet.py", "resnet34", (7, 1), (1, 32, 32), "ResNet-34"),
        ("cifar_resnet.py", "ResNet20", (100,), (3, 32, 32), "ResNet-20"),
        ("lstm.py", "LSTMClassifier", (5, 3, 20, 2), (9, 5), "LSTM classifier"),
    ],
)
def test_a_preset_is_offered_and_computes_as_in_python(cairn, file, target, arguments, row, name):
    source = cairn.source / "resources/presets" / file
    model, x = runpy.run_path(str(source))[target](*arguments).eval(), torch.randn(2, *row)
    torch.save(model.state_dict(), "file.pt")
    answer = cairn("match", "file.pt")
    assert answer["preset"].startswith(name)
    assert answer["matches"]
    assert not answer["shown_right"]
    np.savez("in.npz", x=x.numpy())
    cairn.text("predict", "file.pt", "in.npz", "--network", f"{source}:{target}", "--out", "out.npz")
    np.testing.assert_allclose(np.load("out.npz")["output_0"], model(x).detach().numpy(), atol=1e-4)


def test_the_real_resnet_20_scores_through_its_preset(cairn, samples):
    subprocess.run(["tar", "-xf", samples / "images/cifar10-subset.tar.xz"], check=True)
    file = samples / "checkpoints/cifar_resnet20_dataparallel.th"
    data = {
        "source": "cifar10/train",
        "validation": "cifar10/test",
        "mean": [0.485, 0.456, 0.406],
        "std": [0.229, 0.224, 0.225],
    }
    answer = cairn("evaluate", file, "--experiment", cairn.experiment("auto", data), "--repair")
    # These images are JPEG copies, on which PyTorch scores 80% and not the 92% that the file records.
    assert answer["accuracy"] > 0.79
