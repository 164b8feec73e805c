"""The dialogues' `._` attributes."""

from spacy.tokens import Doc, Span, Token

from spacy_sdp.dialogues import edus, signals, turns, view


def register_extensions() -> None:
    for container in (Doc, Span):
        container.set_extension("dialogue_tree", getter=view.get_tree, force=True)
    Doc.set_extension("dialogue_id", getter=turns.get_dialogue_id, force=True)
    Doc.set_extension("turns", getter=turns.get_turns, force=True)
    Doc.set_extension("edus", getter=edus.get_edus, setter=edus.set_edus, force=True)
    Span.set_extension("speaker", getter=turns.get_speaker, force=True)
    Span.set_extension("signal", getter=signals.get_signal, force=True)
    Span.set_extension("signal_scores", getter=signals.get_signal_scores, force=True)
    Token.set_extension("speaker", getter=turns.get_speaker, force=True)
    Token.set_extension("dialogue_edge", getter=view.get_edge, force=True)
