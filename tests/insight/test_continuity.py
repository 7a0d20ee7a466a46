"""With the real entailment model."""

import json

import pytest

from ex3_models.small.entailment import Verdict
from ex3_studio.book import arranging, editing, entities, proposals
from ex3_studio.insight.continuity.checking import check, propose_fix, propose_spelling
from ex3_studio.insight.continuity.judging import WritersJudgement
from ex3_studio.insight.continuity.slips import dismiss_slip, standing
from tests.support import QUAY, add_scene, ex3, finish, type_in

EYES, OTHER_EYES = "Maren had green eyes.", "Maren wiped her brown eyes."


class Recording:
    name = "recording"

    def __init__(self, judge=None):
        self.pairs, self._judge = [], judge

    def judge(self, pairs):
        self.pairs += pairs
        return self._judge.judge(pairs) if self._judge else [Verdict(1, 1)] * len(pairs)


def story(book, *lines):
    return [add_scene(book, f"{QUAY}\n\n{line}") for line in lines]


def found(book, judge):
    finish(check(book, judge))
    return standing(book.state)


@pytest.mark.parametrize(
    ("kind", "earlier", "later"),
    [
        ("looks", EYES, OTHER_EYES),
        ("looks", "Tobias was a tall, heavy man.", "Tobias lowered his gaunt frame to the step."),
        ("kinship", "Maren waved to her brother Tobias.", "Maren missed her cousin Tobias."),
        ("kinship", "Maren was an only child.", "Maren wrote to her sister."),
        ("ability", "Tobias had never learned to swim.", "Tobias swam out to the buoy."),
        ("place", "Tobias was born in Dover.", "Tobias had been born in Leeds, far inland."),
        ("dead", "Tobias died that night.", "Tobias poured the tea."),
        ("destroyed", "The lighthouse was blown to pieces.", "They climbed the lighthouse."),
    ],
)
def test_a_contradiction_is_found_with_both_quotations(kind, earlier, later, book, entailment):
    first, second = add_scene(book, f"{QUAY}\n\n{earlier}"), add_scene(book, later)
    (slip,) = found(book, entailment)
    assert (slip.kind, slip.earlier_scene, slip.earlier_quote) == (kind, first, earlier)
    assert (slip.scene, slip.quote) == (second, later)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Maren had red hair.", "Maren had dyed it that winter. Maren combed her black hair."),
        ("Tobias could not swim.", "All summer Tobias took lessons. Tobias swam to the buoy."),
        ("Tobias died that night.", "Maren remembered the old days. Tobias poured the tea."),
        ("Maren feared that Tobias was dead.", "Tobias poured the tea."),
        (EYES, "Tobias wiped his brown eyes."),
        ("", "I walked home. I was tired. I saw Maren, and I waved my hat."),
    ],
)
def test_what_the_story_explains_is_no_finding(earlier, later, book, entailment):
    story(book, earlier)
    add_scene(book, later)
    assert not found(book, entailment)


def test_a_flashback_is_checked_at_its_own_time(book, entailment):
    story(book, "Tobias died that night.")
    later = add_scene(book, "Tobias poured the tea.")
    editing.set_options(book, later, {"story_time": 0.5})
    assert not found(book, entailment)


def test_the_authors_notes_hold_in_every_scene(book, entailment):
    entities.save_entity(book, None, "Maren", "character", notes="Green eyes. She hates dogs.")
    story(book, OTHER_EYES, "Maren loved dogs.", "Maren hated the dogs of the harbour.")
    assert [(s.earlier_scene, s.earlier_quote) for s in found(book, entailment)] == [
        (None, "Green eyes."),
        (None, "She hates dogs."),
    ]


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("viewpoint", "I pulled my coat tight."),
        ("tense", "Maren opens the gate and waits."),
        ("spelling", "Then Marren shut the gate."),
    ],
)
def test_a_slip_of_wording_needs_no_judge(kind, line, book):
    story(book, f'{line} "I walked here," said Maren, "and Tobias knows it."')
    judge = Recording()
    assert [(slip.kind, slip.quote) for slip in found(book, judge)] == [(kind, line)]
    assert not judge.pairs


def test_only_what_has_changed_is_judged_again(book):
    *_, last = story(book, EYES, OTHER_EYES, "Tobias had red hair.")
    found(book, judge := Recording())
    judge.pairs.clear()
    type_in(book, last, "Tobias had red hair. Tobias combed his black hair.")
    assert len(found(book, judge)) == 2
    assert {claim for _, claim in judge.pairs} == {"Tobias has red hair.", "Tobias has black hair."}


def test_the_judges_work_grows_with_the_length_and_not_its_square(book):
    def judged(count):
        lines = (f"On day {n} Maren had {['green', 'brown'][n % 2]} eyes." for n in range(count))
        type_in(book, scene, f"{QUAY} {' '.join(lines)}")
        judge.name, judge.pairs = str(count), []
        found(book, judge)
        return len(judge.pairs)

    scene, judge = add_scene(book), Recording()
    assert 0 < judged(400) <= 11 * judged(40)


def test_a_dismissal_is_for_good(book):
    _, second = story(book, EYES, OTHER_EYES)
    dismiss_slip(book, found(book, Recording())[0].id)
    arranging.split(book, second, len(QUAY))
    assert not found(book, Recording())


def test_a_fix_is_a_proposal_and_taking_it_ends_the_finding(book, run, engine):
    _, second = story(book, EYES, f"{OTHER_EYES} Then Marren left.")
    looks, spelling = found(book, Recording())
    engine.answer = lambda request: "Maren wiped her green eyes."
    finish(propose_fix(run, looks.id))
    assert "Maren has green eyes." in engine.requests[-1].messages[-1].text
    propose_spelling(book, spelling.id)
    assert standing(book.state) == [looks, spelling]
    for proposal in list(book.state.proposals):
        proposals.accept(book, proposal)
    assert book.state.text(second).endswith("Maren wiped her green eyes. Then Maren left.")
    assert not standing(book.state)


def test_chinese_is_judged_against_the_notes_by_the_writer(book, run, engine):
    editing.set_options(book, "book", {"language": "zh"})
    entities.save_entity(book, None, "林晚", "character", notes="不会游泳。")
    add_scene(book, "林晚走到江边。林晚很会游泳。")
    engine.odds = lambda r: (0.99, 0.01) if "否定" in r.messages[-1].text else (0.01, 0.99)
    assert [slip.quote for slip in found(book, WritersJudgement(run))] == ["林晚很会游泳。"]


def test_the_command_needs_no_writing_model(book, home, entailment):
    first, second = story(book, EYES, OTHER_EYES)
    book.close()
    (home.models / "encoders").mkdir(parents=True)
    (home.models / "encoders" / entailment.name).symlink_to(entailment.folder)
    (told,) = json.loads(ex3("check", book.path, "--json").stdout)["findings"]
    wanted = {"scene": second, "quote": OTHER_EYES, "earlier_scene": first, "earlier_quote": EYES}
    assert told.items() >= (wanted | {"kind": "looks"}).items()
