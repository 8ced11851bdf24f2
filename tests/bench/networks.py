"""Networks as users write them. Cairn reads this file, and the peer imports it."""

import torch
import torch.nn.functional as F
from torch import nn


class Recurrent(nn.Module):
    def __init__(self, layer="LSTM"):
        super().__init__()
        self.rnn = getattr(nn, layer)(8, 64, batch_first=True)
        self.out = nn.Linear(64, 4)

    def forward(self, x):
        return self.out(self.rnn(x)[0][:, -1])


class HandWrittenCell(nn.Module):
    def __init__(self):
        super().__init__()
        self.gates = nn.Linear(8 + 32, 64)
        self.out = nn.Linear(32, 4)

    def forward(self, x):
        state = x.new_zeros(len(x), 32)
        for step in range(x.size(1)):
            keep, new = self.gates(torch.cat([x[:, step], state], 1)).chunk(2, 1)
            keep = torch.sigmoid(keep)
            state = keep * state + (1 - keep) * torch.tanh(new)
        return self.out(state)


class Transformer(nn.Module):
    def __init__(self, dropout=0.1):
        super().__init__()
        self.embed = nn.Linear(8, 64)
        self.places = nn.Parameter(torch.randn(48, 64) / 10)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(64, 4, 128, dropout, batch_first=True), 2)
        self.out = nn.Linear(64, 4)

    def forward(self, x):
        return self.out(self.encoder(self.embed(x) + self.places).mean(1))


class Convolution1d(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv1d(8, 32, 5, padding=2), nn.Conv1d(32, 64, 3, padding=1)
        self.norm = nn.BatchNorm1d(64)
        self.out = nn.Linear(64, 4)

    def forward(self, x):
        x = F.max_pool1d(F.relu(self.first(x.transpose(1, 2))), 2)
        return self.out(F.relu(self.norm(self.second(x))).amax(2))


class Depthwise(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(3, 16, 3, 2, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(16, 64, 1, bias=False),
                nn.BatchNorm2d(64),
                nn.Hardswish(),
                nn.Conv2d(64, 64, 3, padding=1, groups=64, bias=False),
                nn.BatchNorm2d(64),
                nn.ReLU6(inplace=True),
                nn.Conv2d(64, 16, 1),
            )
            for _ in range(2)
        )
        self.gate = nn.Linear(16, 16)
        self.out = nn.Linear(16, 3)

    def forward(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = x + block(x) * torch.sigmoid(self.gate(x.mean((2, 3))))[:, :, None, None]
        return self.out(F.adaptive_avg_pool2d(x, 1).flatten(1))


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down, self.middle = nn.Conv2d(3, 16, 3, padding=1), nn.Conv2d(16, 32, 3, padding=1)
        self.up, self.merge = nn.ConvTranspose2d(32, 16, 2, 2), nn.Conv2d(32, 3, 3, padding=1)
        self.norm = nn.GroupNorm(4, 16)

    def forward(self, x):
        skip = F.relu(self.down(x))
        x = self.norm(self.up(F.relu(self.middle(F.max_pool2d(skip, 2)))))
        return self.merge(torch.cat([skip, x], 1)).mean((2, 3))
