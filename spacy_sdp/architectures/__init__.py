"""Registered Thinc models, which connect Docs to the networks in `spacy_sdp.nn`."""
