"""The EDU segmenter's layers above a pre-trained encoder."""

from torch import Tensor, nn

from spacy_sdp.ml.inference import layers
from spacy_sdp.ml.inference.program import Graph, Program
from spacy_sdp.ml.layers.lstm import BiLSTM


class BoundaryScorer(nn.Module):
    def __init__(self, input_width: int, *, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.lstm = BiLSTM(input_width, width=width, depth=1, dropout=dropout, residual=True)
        self.output = nn.Linear(width, 2)

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        """Concatenated sequences (words, input_width) to logits (words, 2)."""
        return self.output(self.lstm(self.dropout(words), lengths))


def compile_scorer(scorer: BoundaryScorer) -> Program:
    """With the inputs and the output of its `forward`."""
    graph = Graph()
    states = layers.bilstm(graph, scorer.lstm, graph.input(), graph.input("int64"))
    return graph.compile(layers.apply(graph, scorer.output, states))
