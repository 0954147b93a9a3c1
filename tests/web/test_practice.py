"""Practice and the open ending, through the handlers."""

import pytest

import baopen
from baopen.coaching.quiz import simulated_question
from baopen.store.folder import Store
from tests.web.serving import cards_of, finished


def puzzle_of(seed):
    return simulated_question("ending", seed, baopen.Player(), {}).puzzle


def answer(client, question, text):
    return client.ask("practice/answer", question["link"] | {"asking": question["asking"], "answer": text})


def standing(client, topic):
    return next(each["standing"] for each in client.ask("practice")["topics"] if each["value"] == topic)


@pytest.mark.parametrize("topic", ["call", "bury", "play", "feed_a_partner"])
def test_a_question_shows_only_the_users_cards_and_marks_the_advice_right(client, topic):
    question = client.ask("practice/question", {"topic": topic, "seed": 1})
    position = question["position"]
    assert "open" not in position
    view = simulated_question(topic, 1, baopen.Player("varied"), {"deals": 300}).view
    assert sorted(cards_of(position["hand"])) == sorted(view.hand)
    advice = baopen.advise(view, deals=300)
    if topic == "bury":
        best = f"{advice.best.trump} {advice.best.bury}"
    else:
        best = (advice.ceiling or "pass") if topic == "call" else advice.best.cards
    assert answer(client, question, str(best))["isRight"]


def test_an_illegal_answer_is_refused_and_does_not_count(client):
    question = client.ask("practice/question", {"topic": "ending", "seed": 1})
    _, words = client.refusal(
        "practice/answer", question["link"] | {"asking": "a", "answer": "BJ BJ LJ LJ S2"}
    )
    assert "You" in words and standing(client, "ending") == ""


def test_the_users_own_mistakes_are_asked_from_reviews_that_are_kept(client, tmp_path):
    assert "no finished deals" in client.refusal("practice/question", {"topic": "mistakes"})[1]
    deal = finished(client, tmp_path, client.as_declarer(seed=3), player="random")
    errors = client.ask(f"deals/{deal['id']}/review", {})["errors"]
    seen = []
    while "none" not in (
        question := client.ask("practice/question", {"topic": "mistakes", "seen": " ".join(seen)})
    ):
        seen.append(question["link"]["seed"])
    assert len(seen) == len(errors) > 0
    assert len(list(tmp_path.glob("reviews/*"))) == 1
    Store(tmp_path).delete()
    assert not list(tmp_path.glob("reviews/*"))


def test_an_ending_is_open_only_once_the_deal_is_over(client, tmp_path):
    deal = client.as_declarer(seed=3)
    assert client.refusal(f"deals/{deal['id']}/ending", {})[0] == 400
    finished(client, tmp_path, deal)
    explored = client.ask(f"deals/{deal['id']}/ending", {})
    best = explored["choices"][0]
    after = client.ask(f"deals/{deal['id']}/ending", {"start": explored["start"], "plays": best["value"]})
    assert best["isBest"] and explored["score"] == after["score"] == f"With open cards: {best['score']}"
