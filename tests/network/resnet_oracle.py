"""ResNet-18 from its paper, under torchvision's keys: `resnet_oracle.py FILE` saves weights, images and outputs."""

import sys
from collections import OrderedDict

import torch
from torch import nn


class Block(nn.Module):
    def __init__(self, arriving, width):
        super().__init__()
        stride = width // arriving
        self.conv1, self.bn1 = nn.Conv2d(arriving, width, 3, stride, 1, bias=False), nn.BatchNorm2d(width)
        self.conv2, self.bn2 = nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        projection = nn.Sequential(nn.Conv2d(arriving, width, 1, stride, bias=False), nn.BatchNorm2d(width))
        self.downsample = projection if stride > 1 else nn.Identity()

    def forward(self, x):
        return (self.downsample(x) + self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))).relu()


torch.manual_seed(0)
torch.set_num_threads(1)
layers = OrderedDict(
    conv1=nn.Conv2d(3, 64, 7, 2, 3, bias=False), bn1=nn.BatchNorm2d(64), relu=nn.ReLU(), maxpool=nn.MaxPool2d(3, 2, 1)
)
for stage, (arriving, width) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], 1):
    layers[f"layer{stage}"] = nn.Sequential(Block(arriving, width), Block(width, width))
model = nn.Sequential(layers | dict(avgpool=nn.AdaptiveAvgPool2d(1), flatten=nn.Flatten(), fc=nn.Linear(512, 10)))

images = torch.randn(3, 3, 70, 97)
with torch.no_grad():
    # As built, each BatchNorm does nothing, and a missing one would not show.
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.weight.uniform_(0.5, 1.5)
            layer.bias.normal_(0, 0.3)
            layer.momentum = 1
    model(torch.randn(4, 3, 70, 97))
    torch.save({"model": model.state_dict(), "images": images, "outputs": model.eval()(images)}, sys.argv[1])
