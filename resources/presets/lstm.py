"""Classifies rows of shape [steps, features] by an LSTM's output at the last step."""

from torch import Tensor, nn


class LSTMClassifier(nn.Module):
    def __init__(self, input_size: int, num_classes: int, hidden_size: int = 64, num_layers: int = 1) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, hidden_size, num_layers, batch_first=True)
        self.fc = nn.Linear(hidden_size, num_classes)

    def forward(self, x: Tensor) -> Tensor:
        steps, _ = self.lstm(x)
        scores: Tensor = self.fc(steps[:, -1])
        return scores
