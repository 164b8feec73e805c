"""`python -m scripts` is another name for `spacy-sdp workflow`."""

from spacy_sdp.cli.workflows import app

app()
