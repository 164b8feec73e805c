"""Sentences that both DM pipelines must get right."""

from tests.helpers import named

TEXT = "He wants to teach me English."
GRAPH = {
    "top wants",
    "wants ARG1 He",
    "wants ARG2 teach",
    "teach ARG1 He",
    "teach ARG2 English",
    "teach ARG3 me",
}
HARD = {
    "WE CANNOT ACCEPT CASH.": "ACCEPT ARG1 WE, ACCEPT ARG2 CASH, CAN ARG1 ACCEPT, NOT ARG1 CAN",
    "I DIDN'T ORDER THIS LAMP.": "ORDER ARG1 I, ORDER ARG2 LAMP, N'T ARG1 ORDER",
    "Storm Closes Mountain Roads": "Closes ARG1 Storm, Closes ARG2 Roads",
    "The report that the committee published on Friday was praised by farmers and ignored by "
    "almost everyone else.": "published ARG1 committee, published ARG2 report, "
    "praised ARG1 farmers, praised ARG2 report, ignored ARG1 everyone, ignored ARG2 report",
    "The bridge the army built in May was destroyed by floods.": "built ARG1 army, "
    "built ARG2 bridge, destroyed ARG1 floods, destroyed ARG2 bridge",
    "She mailed the landlord the keys.": "mailed ARG3 landlord, mailed ARG2 keys",
    "He taught the pupils geometry.": "taught ARG3 pupils, taught ARG2 geometry",
    "Didn't she promise to meet us there?": "promise ARG1 she, meet ARG1 she, meet ARG2 us",
}


def missing_edges(graph, edges):
    return set(edges.split(", ")) - named(graph)
