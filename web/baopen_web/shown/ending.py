"""The end of a deal: the result, its arithmetic, and the cards that were hidden."""

from baopen.game.progress import DealInProgress
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import seat_label
from baopen_reports.wording.replay import scoring_lines
from baopen_web.deals.formats import Ending
from baopen_web.replies import Json
from baopen_web.shown.summary import contract_in_words, gain, shown_pile


def shown_ending(progress: DealInProgress, ending: Ending, say: Voice, *remarks: str) -> Json:
    replay, trump = progress.replay, ending.trump
    deal = replay.deal if replay else None
    piles = [(say("answers.kitty"), progress.kitty), (say("answers.bury"), deal.bury if deal else None)]
    hands = [
        (seat_label(seat, seat == ending.declarer, say), hand) for seat, hand in enumerate(progress.hands)
    ]
    return {
        "headline": say("web.your_result", account=gain(ending.account)),
        "remarks": [contract_in_words(ending, say), *remarks],
        "lastTrick": deal and say("web.bury_saved" if deal.outcome.last_trick else "web.bury_taken"),
        "piles": [shown_pile(label, cards, trump, say) for label, cards in piles if cards],
        "hands": [shown_pile(label, cards, trump, say) for label, cards in hands if cards],
        "scoring": scoring_lines(deal, progress.record(), say) if deal else (),
    }
