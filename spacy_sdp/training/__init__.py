"""What `spacy train` needs besides the component: a corpus reader and a batcher."""
