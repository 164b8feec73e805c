"""The recipes of the bundled dialogue pipelines, en_dialogue and zh_dialogue."""
