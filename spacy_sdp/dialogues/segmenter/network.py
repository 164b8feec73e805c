"""The EDU segmenter's layers above a pre-trained encoder."""

from torch import Tensor, nn

from spacy_sdp.ml.inference.groups import Group, SequenceGraph, SequenceProgram
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.lstm import bilstm
from spacy_sdp.ml.inference.program import Value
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


def compile_scorer(scorer: BoundaryScorer) -> SequenceProgram:
    """With the inputs and the output of its `forward`. It is too small to gain from int8."""

    def score(group: Group) -> list[Value]:
        return [apply(group.graph, scorer.output, bilstm(group, scorer.lstm, int8=False))]

    graph = SequenceGraph()
    return graph.compile(*graph.by_groups(score))
