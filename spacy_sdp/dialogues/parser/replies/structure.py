"""What a first guess at all the links says about each candidate for one of them.

Is the candidate a question that is still open? Have the two speakers been talking? Is it the last
word in the speaker's own thread? Guesses are probabilities, as (turns, distances).
"""

import torch
from torch import Tensor

N_STRUCTURE_CUES = 16


@torch.no_grad()
def structure_cues(
    links: Tensor, answers: Tensor, speakers: Tensor, exists: Tensor, distances: Tensor
) -> Tensor:
    """(turns, candidates, cues), for candidates at these distances.

    answers: the part of each link's probability in which it is an answer.
    """
    n_turns = len(links)
    turns, steps = (torch.arange(n, device=links.device) for n in links.shape)
    earlier, later = (turns[:, None] - steps).clamp(min=0), turns[:, None] + steps
    is_in = (later < n_turns) & (steps > 0)
    later = later.clamp(max=n_turns - 1)
    speakers = speakers.int()  # the largest tensors hold these
    heads, mine = turns[:, None] - distances, speakers[:, None, None]
    spoke_earlier, spoke_later = speakers[earlier], speakers[later]

    def are(found: Tensor, who: Tensor) -> Tensor:
        return (found == who) & (who >= 0)

    # Of the links that other turns make to the candidate: (turns, candidates, steps after it).
    replies, answered = ((each.gather(0, later) * is_in)[heads] for each in (links, answers))
    before, after = steps < distances[..., None], steps > distances[..., None]
    by_me = are(spoke_later[heads], mine)
    received = [(each * when).sum(-1) for each in (replies, answered) for when in (before, after)]
    received += [(each * before * by_me).sum(-1) for each in (replies, answered)]

    # Of the links that the candidate makes, and those that the speaker's last turn made.
    replying = links * (steps > 0)
    is_own = are(spoke_earlier, speakers[:, None]) & exists & (steps > 0)
    has_spoken = is_own.any(dim=1, keepdim=True)
    last = turns - is_own.int().argmax(dim=1)
    to_them = are(spoke_earlier[last][:, None], speakers[heads][..., None])
    made = [
        links[heads, 0],
        answers.sum(dim=1)[heads],
        (replying[heads] * are(spoke_earlier[heads], mine)).sum(-1),
        (replying[last][:, None] * to_them).sum(-1) * has_spoken,
        replying[(turns - 1).clamp(min=0)].gather(1, (distances - 1).clamp(min=0)),
    ]

    threads = turns - links.argmax(dim=1)
    for _ in range(n_turns.bit_length()):
        threads = threads[threads]
    in_thread = (threads[earlier][:, None] == threads[heads][..., None]) & (steps > 0)
    in_thread &= exists[:, None]
    followed = (in_thread & before).sum(-1, dtype=torch.float32)
    in_threads = [
        (threads[last][:, None] == threads[heads]) & has_spoken,
        followed == 0,
        followed.log1p(),
        in_thread.sum(-1, dtype=torch.float32).log1p() / 2,
        (in_thread & is_own[:, None]).any(-1),
    ]
    cues = torch.stack([each.float() for each in received + made + in_threads], dim=-1)
    return cues.clamp(max=3) * (distances > 0)[..., None]
