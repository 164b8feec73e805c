"""Using graphs and trees: walking, matching, triples, question-answer pairs and exports."""
