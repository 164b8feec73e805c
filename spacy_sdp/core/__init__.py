"""What every other part builds on: edges, words, storage on a Doc, label schemes and errors."""
